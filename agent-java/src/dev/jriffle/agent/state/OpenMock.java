package dev.jriffle.agent.state;

import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.runtime.wire.Settings;

/** One of Mockito's mocks of static methods or of constructors, which lasts until it is closed. */
final class OpenMock implements Use {
    private final Object mock;
    private final boolean isUndone;
    private final Visit.Access opening = new Visit.Access(Visit.How.WRITTEN);

    OpenMock(Object mock, boolean isUndone) {
        this.mock = mock;
        this.isUndone = isUndone;
    }

    /** Null for any other object. */
    static String nameOf(Object mock) {
        String kind = Reflect.isA(mock, "org.mockito.internal.MockedStaticImpl") ? "static"
                : Reflect.isA(mock, "org.mockito.internal.MockedConstructionImpl") ? "constructor" : null;
        Object control = kind == null ? null : Reflect.field(mock, "control");
        return control == null ? null : kind + " mock of " + ((Class<?>) Reflect.call(control, "getType")).getName();
    }

    @Override
    public void end(Settings settings, String scope) {
        if ((Boolean) Reflect.call(mock, "isClosed")) {
            return;
        }
        if (isUndone) {
            Reflect.call(mock, "close");
        }
        settings.line(scope, "overwrites=" + Root.JDK).subject(nameOf(mock)).stack(opening.frames())
                .stock("closed").varied("open").extra(0, "open").write();
    }
}
