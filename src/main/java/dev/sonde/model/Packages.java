package dev.sonde.model;

import java.util.List;

/** What a class's name says about whose code it is. */
public final class Packages {
    /** Languages, test runners and common libraries. Only guesses and shaded jars depend on the list. */
    private static final String[] LIBRARIES =
            ("kotlin. kotlinx. scala. dotty. clojure. groovy. org.codehaus. org.jetbrains."
                            + " org.junit. junit. org.testng. org.opentest4j. org.assertj. org.mockito. org.openjdk. org.gradle."
                            + " worker.org.gradle. com.intellij. org.apache. org.eclipse. org.springframework. org.hibernate."
                            + " org.jboss. org.glassfish. org.slf4j. org.h2. org.postgresql. org.sqlite. org.mariadb. org.jooq."
                            + " org.yaml. org.objectweb. org.bouncycastle. org.graalvm. org.antlr. org.reactivestreams. org.json."
                            + " com.google. com.fasterxml. tools.jackson. com.zaxxer. com.mysql. com.mongodb. com.squareup."
                            + " com.typesafe. com.amazonaws. software.amazon. com.ibm. com.oracle. oracle. openj9. ch.qos."
                            + " io.netty. io.grpc. io.micrometer. io.micronaut. io.quarkus. io.vertx. io.undertow. io.ktor."
                            + " io.helidon. io.smallrye. io.reactivex. io.opentelemetry. io.lettuce. net.bytebuddy. jakarta."
                            + " reactor. akka. cats. zio. okhttp3. okio. picocli. one.profiler. dev.sonde.")
                    .split(" ", -1);

    private static final List<String> RELOCATED =
            List.of(".shaded.", ".shade.", ".shadow.", ".relocated.", ".repackaged.", ".thirdparty.");

    /** Under these, the third part is still a maker's or a project's name. */
    private static final List<String> SHARED_DOMAINS =
            List.of("io.github.", "com.github.", "org.apache.", "org.eclipse.", "uk.co.", "com.gitlab.");

    private Packages() {}

    /** Whether it is a well-known library's, also one that was relocated under another package. */
    public static boolean isLibrary(String className) {
        for (String library : LIBRARIES) {
            boolean hasDomain = library.indexOf('.') < library.length() - 1;
            if (className.startsWith(library) || (hasDomain && className.contains('.' + library))) {
                return true;
            }
        }
        for (String mark : RELOCATED) {
            if (className.contains(mark)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the VM or a bytecode library made it, so that it has no source. */
    public static boolean isGenerated(String className) {
        return (className.contains("$$") && !className.contains("$$anon"))
                || className.contains("$Proxy")
                || className.contains("$ByteBuddy")
                || className.contains("$MockitoMock")
                || className.contains("$HibernateProxy");
    }

    /** The part of its package that names the maker, such as {@code com.acme}; empty for the unnamed package. */
    public static String root(String className) {
        int first = className.indexOf('.');
        int parts = first > 3 ? 1 : 2;
        for (String domain : SHARED_DOMAINS) {
            parts += className.startsWith(domain) ? 1 : 0;
        }
        int end = -1;
        for (int dot = first; dot >= 0 && parts-- > 0; dot = className.indexOf('.', dot + 1)) {
            end = dot;
        }
        return className.substring(0, Math.max(0, end));
    }
}
