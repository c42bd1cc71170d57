package dev.sonde.attach;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;

/**
 * OpenJ9's attach protocol on Linux, which needs no signal. The target finds a key and a loopback port in its folder,
 * and calls back. Each message ends in a zero byte.
 */
record OpenJ9Protocol(Socket socket) implements AttachProtocol {
    private static final String PROPERTY = "com.ibm.tools.attach.";
    private static final int MILLIS_BETWEEN_RINGS = 1000;

    static boolean isDisabled(ProcFolder proc) {
        return proc.property(PROPERTY + "enable").orElse("").equalsIgnoreCase("no");
    }

    /** The target's own folder, if it listens. */
    static Optional<Path> folder(ProcFolder proc) {
        String common = proc.property(PROPERTY + "directory").orElse("/tmp/.com_ibm_tools_attach");
        String id = proc.property(PROPERTY + "id")
                .filter(name -> name.matches("\\p{Alpha}\\w*"))
                .orElse(proc.innerId());
        String folder = common + '/' + id;
        // Two JVMs may have been given the same id.
        boolean own = proc.content(folder + "/attachInfo").lines().anyMatch(("processId=" + proc.innerId())::equals);
        return own ? proc.file(folder) : Optional.empty();
    }

    static AttachProtocol open(ProcFolder proc) throws IOException {
        Path folder = folder(proc).orElseThrow(() -> new IOException("it no longer listens"));
        Path request = folder.resolve("replyInfo");
        String key = UUID.randomUUID().toString();
        boolean six = proc.property("java.net.preferIPv6Addresses").orElse("").equalsIgnoreCase("true");
        try (ServerSocket server = new ServerSocket(0, 0, InetAddress.ofLiteral(six ? "::1" : "127.0.0.1"));
                OpenJ9Semaphore semaphore = new OpenJ9Semaphore(folder)) {
            semaphore.awaitTurn();
            // A temporary file is private, as the target demands, and the move keeps it from reading half of it.
            Path draft = Files.createTempFile(folder, "sonde", "");
            try {
                Files.writeString(draft, key + '\n' + server.getLocalPort() + '\n');
                Files.move(draft, request, StandardCopyOption.ATOMIC_MOVE);
                return new OpenJ9Protocol(awaitCall(server, semaphore, key));
            } finally {
                Files.deleteIfExists(draft);
                Files.deleteIfExists(request);
            }
        }
    }

    private static Socket awaitCall(ServerSocket server, OpenJ9Semaphore semaphore, String key) throws IOException {
        byte[] greeting = ("ATTACH_CONNECTED " + key + " \0").getBytes(UTF_8);
        server.setSoTimeout(MILLIS_BETWEEN_RINGS);
        long start = System.nanoTime();
        while (true) {
            semaphore.post();
            try {
                Socket caller = server.accept();
                if (Arrays.equals(caller.getInputStream().readNBytes(greeting.length), greeting)) {
                    return caller;
                }
                caller.close();
            } catch (SocketTimeoutException _) {
                // A VM that started or ended meanwhile may have taken the target's turn.
            }
            AgentLoader.checkTimeout(start);
        }
    }

    @Override
    public Properties systemProperties() throws IOException {
        return AttachProtocol.properties(ask("ATTACH_GETSYSTEMPROPERTIES"));
    }

    @Override
    public void loadAgent(String jar, String options) throws IOException {
        String answer = ask("ATTACH_LOADAGENT(instrument," + jar + '=' + options + ')');
        if (!answer.startsWith("ATTACH_ACK")) {
            throw AttachProtocol.notLoaded(answer);
        }
    }

    private String ask(String request) throws IOException {
        socket.getOutputStream().write((request + '\0').getBytes(UTF_8));
        InputStream in = socket.getInputStream();
        ByteArrayOutputStream answer = new ByteArrayOutputStream();
        for (int next; (next = in.read()) != 0; answer.write(next)) {
            if (next < 0) {
                throw new IOException("it hung up");
            }
        }
        return answer.toString(UTF_8);
    }

    /** The target takes the end of the stream as a goodbye. */
    @Override
    public void close() throws IOException {
        socket.close();
    }
}
