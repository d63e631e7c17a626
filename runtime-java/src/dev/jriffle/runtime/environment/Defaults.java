package dev.jriffle.runtime.environment;

import dev.jriffle.runtime.wire.Atom;
import dev.jriffle.runtime.wire.Settings;
import java.nio.charset.Charset;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.TimeZone;

/**
 * Applies settings such as {@code locale=tr-TR} and {@code date=2028-02-29T12:00}.
 *
 * <p>The locale, zone and charset normally come from the JVM's own flags. While calls are traced there are no such
 * flags, and these hooks serve the values call by call. This class has no static initializer.
 */
public final class Defaults {
    /** From this JDK on, the default charset is UTF-8 whatever the machine has (JEP 400). */
    private static final int ALWAYS_UTF8 = 18;

    private static Locale locale;
    private static TimeZone zone;
    private static Charset charset;
    private static boolean isLocalePinned;
    private static boolean isZonePinned;

    private Defaults() {}

    static void start(Settings settings) {
        TimeZone named = null;
        if (settings.has("zone")) {
            String id = settings.get("zone").value();
            named = TimeZone.getTimeZone(id);
            // The JDK would fall back on GMT without a word.
            require(named.getID().equals(id) || id.startsWith("GMT"), "zone " + id);
            zone = Calls.areFollowed() ? named : null;
        }
        String encoding = settings.has("charset") ? settings.get("charset").value() : null;
        if (encoding != null && (encoding.equals("UTF-8") || Double.parseDouble(System.getProperty("java.specification.version")) < ALWAYS_UTF8)) {
            require(Charset.isSupported(encoding), "charset " + encoding);
            charset = Calls.areFollowed() || settings.isWarm() ? Charset.forName(encoding) : null;
        }
        if (settings.has("locale") && Calls.areFollowed()) {
            locale = Locale.forLanguageTag(settings.get("locale").value());
        } else if (settings.has("locale") && settings.isWarm()) {
            // The JDK has read its flags long ago.
            Locale.setDefault(new Locale.Builder().setLanguageTag(settings.get("locale").value()).setScript(null).build());
        }
        Atom date = settings.get("date");
        if (date != null) {
            long millis = utcMillis(date);
            Shift.moveTo(date.value().endsWith("Z") ? millis : inZone(millis, named != null ? named : machineZone()));
        }
    }

    static void stop() {
        locale = null;
        zone = null;
        charset = null;
        isLocalePinned = false;
        isZonePinned = false;
    }

    private static void require(boolean isKnown, String what) {
        if (!isKnown) {
            throw new IllegalArgumentException("this JDK does not know the " + what);
        }
    }

    /** By hand, since the JDK's parser would read the locale and load some hundred classes. */
    static long utcMillis(Atom date) {
        int[] fields = new int[6];
        String[] texts = date.value().replace('T', '-').replace(':', '-').replace("Z", "").split("-");
        try {
            for (int i = 0; i < texts.length; i++) {
                fields[i] = Integer.parseInt(texts[i]);
            }
            return 1000 * LocalDateTime.of(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]).toEpochSecond(ZoneOffset.UTC);
        } catch (RuntimeException e) {
            throw date.malformed("expected a date such as 2028-02-29T12:00");
        }
    }

    private static long inZone(long local, TimeZone in) {
        return local - in.getOffset(local - in.getRawOffset());
    }

    /** It leaves the default undecided, for a build that sets user.timezone once the JVM runs. */
    private static TimeZone machineZone() {
        String property = System.getProperty("user.timezone");
        TimeZone found = TimeZone.getDefault();
        TimeZone.setDefault(null);
        if (property == null) {
            System.clearProperty("user.timezone");
        } else {
            System.setProperty("user.timezone", property);
        }
        return found;
    }

    public static Locale locale(Locale live) {
        return locale != null && !isLocalePinned && Calls.chooses("locale", live.toLanguageTag()) ? locale : live;
    }

    public static TimeZone zone(TimeZone live) {
        return zone != null && !isZonePinned && Calls.chooses("zone", live.getID()) ? zone : live;
    }

    public static Charset charset(Charset live) {
        return charset != null && (!Calls.areFollowed() || Calls.chooses("charset", live.name())) ? charset : live;
    }

    public static void settingLocale(Locale chosen) {
        isLocalePinned = locale != null && !locale.equals(chosen);
    }

    public static void settingZone(TimeZone chosen) {
        isZonePinned = zone != null && chosen != null && !zone.getID().equals(chosen.getID());
    }
}
