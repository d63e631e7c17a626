package dev.jriffle.conductor;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a method a conducted thread, under {@link ConductorRunner} or {@link ConductorExtension}.
 * It takes no parameters, and reaches the clock through {@link Beats}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Threaded {
    /** The thread's name. The default is the method's. */
    String value() default "";

    /** The test methods that this thread belongs to. The default is all of the class. */
    String[] tests() default {};
}
