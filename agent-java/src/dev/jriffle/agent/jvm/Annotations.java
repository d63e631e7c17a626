package dev.jriffle.agent.jvm;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads annotations as the frameworks do, where one may stand for those that it is annotated with. */
public final class Annotations {
    private Annotations() {}

    /** The element's own annotations, and theirs in turn. */
    public static List<Annotation> on(AnnotatedElement element) {
        List<Annotation> found = new ArrayList<>();
        add(element, found, new HashSet<String>());
        return found;
    }

    private static void add(AnnotatedElement element, List<Annotation> found, Set<String> expanded) {
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            found.add(annotation);
            Class<?> type = annotation.annotationType();
            if (type.getClassLoader() != null && expanded.add(type.getName())) {
                add(type, found, expanded);
            }
        }
    }
}
