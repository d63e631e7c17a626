package dev.jriffle.runtime.collections;

import java.lang.annotation.Annotation;
import java.lang.annotation.Repeatable;
import java.util.LinkedHashMap;
import java.util.Map;
import sun.reflect.annotation.AnnotationSupport;

/** {@code getAnnotationsByType} must put an annotation and its container in the order of {@code getDeclaredAnnotations}. */
public final class RepeatedAnnotations {
    private RepeatedAnnotations() {}

    public static Annotation[] byType(Map<Class<? extends Annotation>, Annotation> declared, Class<Annotation> type, String api) {
        return AnnotationSupport.getDirectlyAndIndirectlyPresent(holdsBoth(declared, type) ? shuffled(declared, api) : declared, type);
    }

    private static boolean holdsBoth(Map<Class<? extends Annotation>, Annotation> declared, Class<Annotation> type) {
        if (!Choices.isOn() || declared.size() < 2 || !declared.containsKey(type)) {
            return false;
        }
        Repeatable repeatable = type.getDeclaredAnnotation(Repeatable.class);
        return repeatable != null && declared.containsKey(repeatable.value());
    }

    private static Map<Class<? extends Annotation>, Annotation> shuffled(Map<Class<? extends Annotation>, Annotation> declared, String api) {
        Map<Class<? extends Annotation>, Annotation> result = new LinkedHashMap<>();
        for (Object annotation : Results.byName(declared.values().toArray(), api)) {
            result.put(((Annotation) annotation).annotationType(), (Annotation) annotation);
        }
        return result;
    }
}
