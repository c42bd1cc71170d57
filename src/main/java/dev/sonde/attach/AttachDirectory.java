package dev.sonde.attach;

import dev.sonde.dynamic.DynamicAgent;
import dev.sonde.io.Windows;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * A folder that only this user can enter, where the target finds the agent, Sonde and the command's socket. It is
 * needed only until the target has connected.
 */
final class AttachDirectory implements AutoCloseable {
    private static final String AGENT = "agent.jar";
    private static final String PACKAGE = "dev/sonde/dynamic/";
    private static final String PREFIX = "sonde-attach-";
    private static final Pattern NAME = Pattern.compile(PREFIX + "(\\d{1,18})-\\d+");
    private static final Path TMP = Path.of("/tmp");

    private final Path folder;
    private final Path forTarget;
    private final boolean onLinux;

    AttachDirectory(Target target) throws IOException {
        ProcFolder proc = target.proc();
        // HotSpot's own attach needs the target's /tmp, so that folder is sure to do.
        Path inside =
                proc == null ? Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath() : TMP;
        boolean shared = proc == null || (Files.exists(TMP) && Files.isSameFile(proc.tmp(), TMP));
        folder = Files.createTempDirectory(proc == null || shared ? inside : proc.tmp(), PREFIX + target.pid() + '-');
        forTarget = inside.resolve(folder.getFileName());
        onLinux = proc != null;
        if (Windows.isRunning()) {
            deleteThoseOfEndedTargets(inside);
        }
    }

    /** Windows keeps the jars for as long as a target has them open, which is until it ends. */
    private static void deleteThoseOfEndedTargets(Path parent) throws IOException {
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, PREFIX + '*')) {
            for (Path earlier : folders) {
                Matcher name = NAME.matcher(earlier.getFileName().toString());
                if (name.matches()
                        && Files.isDirectory(earlier, LinkOption.NOFOLLOW_LINKS)
                        && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()) {
                    delete(earlier);
                }
            }
        }
    }

    /** The folder, by the target's name for it. */
    Path folder() {
        return forTarget;
    }

    String agent() {
        String agent = forTarget.resolve(AGENT).toString();
        return Windows.isRunning() ? ShortPath.of(agent) : agent;
    }

    CallBack listen() throws IOException {
        return onLinux ? CallBack.UnixSocket.in(folder) : new CallBack.Loopback(folder);
    }

    /** The target gets a copy: it may not see the jar, and would break if the jar were overwritten. */
    void populate(Path sonde, boolean instruments) throws IOException {
        byte[] bytes = Files.readAllBytes(sonde);
        Path copy = Files.write(folder.resolve(DynamicAgent.JAR), bytes);
        CRC32 build = new CRC32();
        build.update(bytes);
        // As long as the old name, so that the lengths inside the class files stay right.
        writeAgent(copy, "dev/sonde" + HexFormat.of().toHexDigits((int) build.getValue()) + '/', instruments);
    }

    private void writeAgent(Path sonde, String renamed, boolean instruments) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes()
                .putValue("Agent-Class", renamed.replace('/', '.') + DynamicAgent.class.getSimpleName());
        manifest.getMainAttributes().putValue("Can-Retransform-Classes", Boolean.toString(instruments));
        try (ZipFile jar = new ZipFile(sonde.toFile());
                JarOutputStream out = new JarOutputStream(Files.newOutputStream(folder.resolve(AGENT)), manifest)) {
            List<String> classes = jar.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.startsWith(PACKAGE) && name.endsWith(".class"))
                    .toList();
            for (String name : classes) {
                try (InputStream in = jar.getInputStream(jar.getEntry(name))) {
                    String content = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
                    out.putNextEntry(new ZipEntry(name.replace(PACKAGE, renamed)));
                    out.write(content.replace(PACKAGE, renamed).getBytes(StandardCharsets.ISO_8859_1));
                }
            }
        }
    }

    @Override
    public void close() {
        delete(folder);
    }

    private static void delete(Path folder) {
        for (String name : List.of(DynamicAgent.SOCKET, DynamicAgent.PORT, DynamicAgent.JAR, AGENT, "")) {
            try {
                Files.deleteIfExists(folder.resolve(name));
            } catch (IOException _) {
                // Some systems keep a file that the target holds open.
            }
        }
    }
}
