package dev.sonde.codec.otlp;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.sonde.testing.Jvm;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class TlsIT {
    private static final String PASSWORD = "for-tests";

    /** Posts an empty request to each address, in a JVM of its own since the trust store is a system property. */
    public static final class Client {
        private Client() {}

        public static void main(String[] addresses) throws IOException {
            ByteArrayOutputStream empty = new ByteArrayOutputStream();
            new GZIPOutputStream(empty).close();
            for (String address : addresses) {
                HttpPoster post =
                        new HttpPoster(Collector.of(address, null, Map.of()), Duration.ofMinutes(1), Thread::new);
                try {
                    System.out.println(post.send(empty.toByteArray()).status());
                } catch (IOException e) {
                    System.out.println(e.getClass().getSimpleName());
                } finally {
                    post.close();
                }
            }
        }
    }

    @Test
    void aRequestGoesOnlyToAHostThatItsCertificateNames(@TempDir Path folder) throws Exception {
        Path keys = folder.resolve("keys.p12");
        try (LoopbackCollector collector = new LoopbackCollector(server(keys), List.of())) {
            String named = collector.address().replace("http:", "https:");

            Jvm.Result result = Jvm.of(Client.class, named, named.replace("127.0.0.1", "localhost"))
                    .flags("-Djavax.net.ssl.trustStore=" + keys, "-Djavax.net.ssl.trustStorePassword=" + PASSWORD)
                    .run()
                    .succeeded();

            assertThat(result.out().lines()).containsExactly("200", "SSLHandshakeException");
            assertThat(collector.received()).hasSize(1);
        }
    }

    private static HttpsServer server(Path keys) throws Exception {
        Jvm.bare("-m", "java.base/sun.security.tools.keytool.Main", "-genkeypair", "-keyalg", "EC")
                .with("-dname", "CN=collector", "-ext", "san=ip:127.0.0.1")
                .with("-keystore", keys.toString(), "-storepass", PASSWORD)
                .run()
                .succeeded();
        KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(managers.getKeyManagers(), null, null);
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        return server;
    }
}
