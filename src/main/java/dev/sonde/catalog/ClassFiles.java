package dev.sonde.catalog;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.module.ResolvedModule;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.function.Predicate;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/**
 * One search through the class files that can be listed: those of the class path, of loaders with URLs and of modules,
 * the JDK's among them. Like a class loader, it passes over what cannot be read.
 */
final class ClassFiles {
    private static final String SUFFIX = ".class";

    private interface Content {
        InputStream open() throws IOException;
    }

    private final Predicate<String> worthReading;
    private final Predicate<ClassOutline> wanted;
    private final Set<Path> searched = new HashSet<>();

    ClassFiles(Predicate<String> worthReading, Predicate<ClassOutline> wanted) {
        this.worthReading = worthReading;
        this.wanted = wanted;
    }

    boolean foundOnClassPath() {
        String path = System.getProperty("java.class.path", "");
        // An empty class path means the working folder, unless a module was launched.
        return (!path.isEmpty() || System.getProperty("jdk.module.main") == null)
                && Stream.of(path.split(File.pathSeparator, -1))
                        .anyMatch(entry ->
                                foundAt(new File(entry).getAbsoluteFile().toURI(), ""));
    }

    boolean foundIn(ClassLoader loader) {
        if (loader instanceof URLClassLoader listed) {
            for (URL url : listed.getURLs()) {
                if (foundAt(new File("").toURI(), url.toString())) {
                    return true;
                }
            }
        }
        return loader.getParent() != null && foundIn(loader.getParent());
    }

    boolean foundIn(Collection<ModuleLayer> layers) {
        return layers.stream()
                .flatMap(layer -> layer.configuration().modules().stream())
                .map(ResolvedModule::reference)
                .sorted(Comparator.comparing(ClassFiles::isOfJdk)
                        .thenComparing(module -> module.descriptor().name()))
                .anyMatch(this::foundIn);
    }

    /** These come last, so that a failure speaks of the program's class and not of a namesake. */
    private static boolean isOfJdk(ModuleReference module) {
        return module.location().map(URI::getScheme).filter("jrt"::equals).isPresent();
    }

    private boolean foundIn(ModuleReference module) {
        try (ModuleReader reader = module.open();
                Stream<String> names = reader.list()) {
            return names.anyMatch(name -> isWanted(name, () -> reader.open(name).orElseThrow(IOException::new)));
        } catch (IOException | UncheckedIOException _) {
            return false;
        }
    }

    private boolean foundAt(URI base, String link) {
        try {
            URI place = link.isEmpty() ? base : base.resolve(link.replace(" ", "%20"));
            if (!"file".equals(place.getScheme())) {
                return false;
            }
            Path root = Path.of(place).toRealPath();
            return searched.add(root)
                    && (Files.isDirectory(root) ? foundInFolder(root.toFile(), "") : foundInJar(root));
        } catch (IOException | IllegalArgumentException | FileSystemNotFoundException _) {
            return false;
        }
    }

    private boolean foundInFolder(File folder, String prefix) {
        File[] files = folder.listFiles();
        return files != null && Stream.of(files).anyMatch(file -> foundInEntry(file, prefix + file.getName()));
    }

    private boolean foundInEntry(File file, String name) {
        if (name.endsWith(SUFFIX)) {
            return isWanted(name, () -> Files.newInputStream(file.toPath()));
        }
        return file.getName().chars().allMatch(Character::isJavaIdentifierPart)
                && !Files.isSymbolicLink(file.toPath())
                && foundInFolder(file, name + '/');
    }

    /** A build tool may put the whole class path in the manifest of one empty jar. */
    private boolean foundInJar(Path file) throws IOException {
        String links;
        try (JarFile jar = new JarFile(file.toFile(), false, ZipFile.OPEN_READ, Runtime.version())) {
            if (jar.versionedStream().anyMatch(entry -> isWanted(entry.getName(), () -> jar.getInputStream(entry)))) {
                return true;
            }
            links = Optional.ofNullable(jar.getManifest())
                    .map(Manifest::getMainAttributes)
                    .map(attributes -> attributes.getValue(Attributes.Name.CLASS_PATH))
                    .orElse("");
        }
        for (var each = new StringTokenizer(links); each.hasMoreTokens(); ) {
            if (foundAt(file.toUri(), each.nextToken())) {
                return true;
            }
        }
        return false;
    }

    private boolean isWanted(String file, Content content) {
        if (!file.endsWith(SUFFIX)
                || !worthReading.test(
                        file.substring(0, file.length() - SUFFIX.length()).replace('/', '.'))) {
            return false;
        }
        try (InputStream in = content.open()) {
            return ClassOutline.read(in.readAllBytes()).filter(wanted).isPresent();
        } catch (IOException _) {
            return false;
        }
    }
}
