package dev.jriffle.agent.run;

import dev.jriffle.agent.jvm.Bytes;
import dev.jriffle.agent.jvm.Hierarchy;
import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Subject;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/** An annotation or a tag by which a test asks something of jriffle, whichever library declares it. */
final class Marker {
    static final Marker UNSHUFFLED = new Marker("NoShuffle", "NonDexIgnore");
    static final Marker IN_DEPTH = new Marker("ExploreThreads");

    private final String[] names;

    /** The annotated methods of one class, and {@link ClassAnnotations#THE_CLASS}. */
    private final ClassValue<Set<String>> markedIn = new ClassValue<Set<String>>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
            try {
                InputStream file = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class");
                return file == null ? byReflection(type) : inClassFile(Bytes.of(file));
            } catch (IOException e) {
                return byReflection(type);
            }
        }
    };

    private Marker(String... names) {
        this.names = names;
    }

    boolean applies(Subject subject) {
        for (String tag : subject.tags) {
            if (isMarker(tag)) {
                return true;
            }
        }
        return applies(subject.type, subject.method);
    }

    /** @param method null to ask about the class alone */
    private boolean applies(Class<?> type, String method) {
        for (Class<?> member : Hierarchy.of(type)) {
            Set<String> marked = markedIn.get(member);
            if (marked.contains(ClassAnnotations.THE_CLASS) || marked.contains(method)) {
                return true;
            }
        }
        int dollar = type == null ? -1 : type.getName().lastIndexOf('$');
        return dollar > 0 && applies(Reflect.find(type.getName().substring(0, dollar), type.getClassLoader()), null);
    }

    /** @param className with dots or slashes */
    boolean isMarker(String className) {
        int start = Math.max(className.lastIndexOf('$'), className.replace('/', '.').lastIndexOf('.')) + 1;
        for (String name : names) {
            if (className.substring(start).equals(name)) {
                return true;
            }
        }
        return false;
    }

    /** Reflection misses an annotation of CLASS retention, and one whose own class is absent. */
    private Set<String> inClassFile(byte[] bytes) throws IOException {
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        for (String name : names) {
            if (text.contains(name + ";")) {
                return ClassAnnotations.marked(bytes, this);
            }
        }
        return Collections.emptySet();
    }

    /** For a class that was made at run time. */
    private Set<String> byReflection(Class<?> type) {
        Set<String> marked = new HashSet<>();
        if (isMarked(type)) {
            marked.add(ClassAnnotations.THE_CLASS);
        }
        for (Method method : type.getDeclaredMethods()) {
            if (isMarked(method)) {
                marked.add(method.getName());
            }
        }
        return marked;
    }

    private boolean isMarked(AnnotatedElement element) {
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            if (isMarker(annotation.annotationType().getName())) {
                return true;
            }
        }
        return false;
    }
}
