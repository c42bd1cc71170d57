package dev.sonde.codec.otlp;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where profiles go, and as whose. Neither its text nor its errors show what may be a secret. */
public final class Collector {
    private static final String PATH = "/v1development/profiles";
    private static final String HEADERS = "OTEL_EXPORTER_OTLP_HEADERS";
    private static final String PROFILES_HEADERS = "OTEL_EXPORTER_OTLP_PROFILES_HEADERS";
    private static final String ATTRIBUTES = "OTEL_RESOURCE_ATTRIBUTES";
    private static final String SERVICE_NAME = "service.name";
    private static final Set<String> FIXED_HEADERS =
            Set.of("host", "connection", "content-length", "content-type", "content-encoding", "transfer-encoding");
    private static final int MAX_QUOTE = 300;
    private static final int LAST_PORT = 65_535;

    private final URI address;
    private final Map<String, String> headers;
    private final Map<String, String> resource;

    private Collector(URI address, Map<String, String> headers, Map<String, String> resource) {
        this.address = address;
        this.headers = headers;
        this.resource = resource;
    }

    /**
     * Checks an address and its headers, and sends nothing yet.
     *
     * @param environment gives headers and attributes as OpenTelemetry's own exporters take them, but never an address
     * @throws IllegalArgumentException with the cause and the fix
     */
    public static Collector of(String address, @Nullable String service, Map<String, String> environment) {
        if (service != null && service.isBlank()) {
            throw new IllegalArgumentException("service= needs a name, such as checkout.");
        }
        Map<String, String> resource = pairs(ATTRIBUTES, environment);
        String name = service != null ? service : environment.getOrDefault("OTEL_SERVICE_NAME", "");
        resource.put(SERVICE_NAME, name.isBlank() ? resource.getOrDefault(SERVICE_NAME, "unknown_service:java") : name);
        // UUID.randomUUID would fix the JDK's security providers before the program can set them.
        ThreadLocalRandom random = ThreadLocalRandom.current();
        resource.putIfAbsent("service.instance.id", new UUID(random.nextLong(), random.nextLong()).toString());
        String host = hostName(environment);
        if (!host.isEmpty()) {
            resource.putIfAbsent("host.name", host);
        }
        return new Collector(address(address), headers(environment), resource);
    }

    /** Empty if it is not known. InetAddress would ask a name server, and it or a channel would fix the choice of IPv6. */
    private static String hostName(Map<String, String> environment) {
        try (InputStream name = new FileInputStream("/proc/sys/kernel/hostname")) {
            return new String(name.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException _) {
            return environment.getOrDefault("COMPUTERNAME", environment.getOrDefault("HOSTNAME", ""));
        }
    }

    /** The environment, less the variables that {@link #of} would refuse. Each of those is reported. */
    public static Map<String, String> wellFormed(Map<String, String> environment, Consumer<String> report) {
        Map<String, String> kept = new HashMap<>(environment);
        for (String variable : List.of(ATTRIBUTES, PROFILES_HEADERS, HEADERS)) {
            Map<String, String> alone = Map.of(variable, environment.getOrDefault(variable, ""));
            try {
                pairs(variable, alone);
                headers(alone);
            } catch (IllegalArgumentException e) {
                kept.remove(variable);
                report.accept(e.getMessage() + " The variable is ignored.");
            }
        }
        return kept;
    }

    private static URI address(String text) {
        String fix = " Give one such as otlp=http://localhost:4318.";
        URI address;
        try {
            address = new URI(new URI(text).toASCIIString());
        } catch (URISyntaxException _) {
            throw new IllegalArgumentException("The collector's address is not a URL." + fix);
        }
        if (Objects.toString(address.getRawAuthority(), "").contains("@")) {
            throw new IllegalArgumentException("The collector's address holds a password, which every user of this"
                    + " machine could see. Put an Authorization header in " + HEADERS + " instead.");
        }
        if (!Objects.toString(address.getScheme(), "").matches("(?i)https?")) {
            throw new IllegalArgumentException("The collector's address must begin with http:// or https://." + fix);
        }
        if (!Objects.toString(address.getRawAuthority(), "").matches("(\\[[\\p{XDigit}:.]+]|[\\w.-]+)(:\\d{1,5})?")
                || port(address) == 0
                || port(address) > LAST_PORT) {
            throw new IllegalArgumentException("The collector's address has no valid host and port." + fix);
        }
        return address;
    }

    private static Map<String, String> headers(Map<String, String> environment) {
        String variable = environment.getOrDefault(PROFILES_HEADERS, "").isBlank() ? HEADERS : PROFILES_HEADERS;
        Map<String, String> headers = pairs(variable, environment);
        headers.forEach((name, value) -> {
            if (!name.matches("[\\w!#$%&'*+.^`|~-]+") || !value.matches("[\\t -~]*")) {
                throw new IllegalArgumentException(
                        "A header in " + variable + " has a character that HTTP does not allow. Use plain ASCII.");
            }
            if (FIXED_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
                throw new IllegalArgumentException(
                        "Sonde sets the header " + name + ". Take it out of " + variable + '.');
            }
        });
        return headers;
    }

    private static Map<String, String> pairs(String variable, Map<String, String> environment) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : environment.getOrDefault(variable, "").split(",", -1)) {
            int equals = pair.indexOf('=');
            String value = pair.substring(equals + 1).strip();
            if (equals > 0 && !value.replaceAll("%\\p{XDigit}{2}", "").contains("%")) {
                pairs.put(
                        pair.substring(0, equals).strip(),
                        URLDecoder.decode(value.replace("+", "%2B"), StandardCharsets.UTF_8));
            } else if (!pair.isBlank()) {
                throw new IllegalArgumentException(
                        variable + " must be name=value pairs between commas, with %2C for a comma and %25 for a %.");
            }
        }
        return pairs;
    }

    boolean isSecure() {
        return isSecure(address);
    }

    private static boolean isSecure(URI address) {
        return "https".equalsIgnoreCase(address.getScheme());
    }

    String authority() {
        return address.getRawAuthority();
    }

    /** Not {@link URI#getHost}, which refuses the underscores in the names of containers. */
    String host() {
        return authority().replaceFirst(":\\d+$", "").replaceAll("[\\[\\]]", "");
    }

    int port() {
        return port(address);
    }

    private static int port(URI address) {
        String last = address.getRawAuthority().replaceFirst("^(\\[.*]|[^:]*):?", "");
        return !last.isEmpty() ? Integer.parseInt(last) : isSecure(address) ? 443 : 80;
    }

    String target() {
        return path() + (address.getRawQuery() == null ? "" : '?' + address.getRawQuery());
    }

    private String path() {
        return address.getRawPath().length() <= 1 ? PATH : address.getRawPath();
    }

    Map<String, String> headers() {
        return headers;
    }

    Map<String, String> resource() {
        return resource;
    }

    /** Makes the collector's words fit for a log. Some repeat the credentials that they refuse. */
    String quoted(String words) {
        String text = words;
        for (String value : headers.values()) {
            String token = value.substring(value.lastIndexOf(' ') + 1);
            text = token.isEmpty() ? text : text.replace(token, "***");
        }
        text = address.getRawQuery() == null ? text : text.replace('?' + address.getRawQuery(), "");
        text = text.strip().replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?");
        return text.length() > MAX_QUOTE ? text.substring(0, MAX_QUOTE) + "..." : text;
    }

    @Override
    public String toString() {
        return address.getScheme() + "://" + authority() + path();
    }
}
