package dev.sonde.catalog;

import dev.sonde.model.Packages;
import java.io.File;
import java.io.IOException;
import java.util.Enumeration;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** A jar or a folder of classes. Like a class loader, it passes over what cannot be read. A jar is open until it is closed. */
final class CodeSource implements AutoCloseable {
    final File file;
    final boolean isFolder;
    private @Nullable JarFile jar;
    private @Nullable Boolean isShaded;

    CodeSource(String path) {
        file = new File(path).getAbsoluteFile();
        isFolder = file.isDirectory();
    }

    static String entryOf(String className) {
        return className.replace('.', '/').concat(".class");
    }

    boolean has(String entry) {
        try {
            return isFolder ? new File(file, entry).exists() : jar().getEntry(entry) != null;
        } catch (IOException _) {
            return false;
        }
    }

    @Nullable
    String mainClass() {
        try {
            Manifest manifest = jar().getManifest();
            return manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
        } catch (IOException _) {
            return null;
        }
    }

    /** Whether libraries were copied into the jar: known ones, or such as Maven has built for another maker. */
    boolean isShaded(String ownRoot) {
        if (isShaded == null) {
            isShaded = !isFolder && holdsLibraries(ownRoot);
        }
        return isShaded;
    }

    private boolean holdsLibraries(String ownRoot) {
        int builds = 0;
        try {
            for (Enumeration<? extends ZipEntry> entries = jar().entries(); entries.hasMoreElements(); ) {
                String name = entries.nextElement().getName().replace('/', '.');
                builds += name.startsWith("META-INF.maven.") && name.endsWith(".pom.xml") ? 1 : 0;
                if (builds > 1
                        || (name.endsWith(".class") && !name.startsWith(ownRoot + '.') && Packages.isLibrary(name))) {
                    return true;
                }
            }
        } catch (IOException _) {
            // Then it has none of the classes either.
        }
        return false;
    }

    private JarFile jar() throws IOException {
        if (jar == null) {
            jar = new JarFile(file, false, ZipFile.OPEN_READ);
        }
        return jar;
    }

    @Override
    public void close() {
        try (var _ = jar) {
            jar = null;
        } catch (IOException _) {
            // It was only read.
        }
    }
}
