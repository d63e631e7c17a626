package dev.jriffle.runtime.environment;

import dev.jriffle.runtime.Boot;
import dev.jriffle.runtime.Varied;
import java.nio.charset.Charset;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.TimeZone;

/**
 * Applies {@code jriffle.environment}, a list such as {@code locale=tr-TR,date=2028-02-29T12:00}.
 *
 * <p>The locale, zone and charset normally come from the JVM's own flags. While calls are traced there are no such
 * flags, and these hooks serve the values call by call. This class has no static initializer.
 */
public final class Defaults {
    private static Locale locale;
    private static TimeZone zone;
    private static Charset charset;
    private static boolean isLocalePinned;
    private static boolean isZonePinned;

    private Defaults() {}

    public static void start() {
        String date = null;
        TimeZone named = null;
        for (String setting : System.getProperty("jriffle.environment", "").split(",")) {
            String value = setting.substring(setting.indexOf('=') + 1);
            if (setting.startsWith("date=")) {
                date = value;
            } else if (setting.startsWith("zone=")) {
                named = TimeZone.getTimeZone(value);
                // The JDK would fall back on GMT without a word.
                require(named.getID().equals(value) || value.startsWith("GMT"), setting);
                zone = Varied.isTraced() ? named : null;
            } else if (setting.startsWith("charset=")) {
                require(Charset.isSupported(value), setting);
                charset = Varied.isTraced() ? Charset.forName(value) : null;
            } else if (setting.startsWith("locale=") && Varied.isTraced()) {
                locale = Locale.forLanguageTag(value);
            }
        }
        if (date != null) {
            long millis = utcMillis(date);
            Shift.moveTo(date.endsWith("Z") ? millis : inZone(millis, named != null ? named : machineZone()));
        }
    }

    private static void require(boolean isKnown, String setting) {
        if (!isKnown) {
            Boot.stop("this JDK does not know the " + setting.replace('=', ' '));
        }
    }

    /** By hand, since the JDK's parser would read the locale and load some hundred classes. */
    private static long utcMillis(String date) {
        int[] fields = new int[6];
        String[] texts = date.replace('T', '-').replace(':', '-').replace("Z", "").split("-");
        for (int i = 0; i < texts.length; i++) {
            fields[i] = Integer.parseInt(texts[i]);
        }
        return 1000 * LocalDateTime.of(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]).toEpochSecond(ZoneOffset.UTC);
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
        return locale != null && !isLocalePinned && Varied.chooses("locale", live.toLanguageTag()) ? locale : live;
    }

    public static TimeZone zone(TimeZone live) {
        return zone != null && !isZonePinned && Varied.chooses("zone", live.getID()) ? zone : live;
    }

    public static Charset charset(Charset live) {
        return charset != null && Varied.chooses("charset", live.name()) ? charset : live;
    }

    public static void settingLocale(Locale chosen) {
        isLocalePinned = locale != null && !locale.equals(chosen);
    }

    public static void settingZone(TimeZone chosen) {
        isZonePinned = zone != null && chosen != null && !zone.getID().equals(chosen.getID());
    }
}
