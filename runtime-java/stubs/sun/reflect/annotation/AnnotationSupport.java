package sun.reflect.annotation;

import java.lang.annotation.Annotation;
import java.util.Map;

public final class AnnotationSupport {
    public static native <A extends Annotation> A[] getDirectlyAndIndirectlyPresent(Map<Class<? extends Annotation>, Annotation> declared, Class<A> type);
}
