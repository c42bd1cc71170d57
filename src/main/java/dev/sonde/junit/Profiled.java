package dev.sonde.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Profiles a test method, or each test of a class, of its subclasses and of its nested classes. The nearest annotation
 * applies. Each flame graph goes under {@code target/sonde} or {@code build/sonde}, and its path is published as the
 * report entry {@code sonde.profile}.
 *
 * <p>A test, and its {@code @BeforeEach} and {@code @AfterEach} methods, may take the {@link dev.sonde.Recorder} as a
 * parameter. It starts with the test method, or with an earlier method that takes it, and stops with the test method.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@ExtendWith(ProfiledExtension.class)
public @interface Profiled {
    /**
     * Text for {@link dev.sonde.Settings#parse}, such as {@code wall,interval=5ms}. Unless it says otherwise, the scope
     * is the test's task, and time is sampled every millisecond.
     */
    String value() default "cpu";
}
