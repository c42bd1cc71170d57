package dev.sonde.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A test whose body runs in a JVM of its own, with a time limit. It takes no parameters. */
@Test
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(Forking.class)
public @interface Forked {
    /** The flags of each JVM to run it in, with spaces between them. */
    String[] value() default "";
}
