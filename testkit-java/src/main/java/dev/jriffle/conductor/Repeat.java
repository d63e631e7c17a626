package dev.jriffle.conductor;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Under {@link ConductorRunner}, runs a test this many times, each on a new instance, and stops at the first failure.
 * JUnit 5 has {@code RepeatedTest} for this.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Repeat {
    int value();
}
