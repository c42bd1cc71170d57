package dev.sonde.dynamic;

import java.io.IOException;
import java.io.InputStream;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Loads Sonde apart from the program's classes. It reads only through the file that it holds open, since the jar is
 * deleted at once, and the JDK's loaders would open it again for a resource.
 */
final class JarLoader extends ClassLoader {
    static final String NAME = "sonde-attached";

    private static final String MODULE = "dev.sonde";

    static {
        registerAsParallelCapable();
    }

    private final ZipFile jar;

    private JarLoader(ZipFile jar) {
        super(NAME, getPlatformClassLoader());
        this.jar = jar;
    }

    /** In a named module, so that it can be given native access while the program's class path gets none. */
    static ClassLoader asModule(Path file) throws IOException {
        JarLoader loader = new JarLoader(new ZipFile(file.toFile()));
        ModuleLayer boot = ModuleLayer.boot();
        Configuration modules = boot.configuration().resolve(loader.finder(), ModuleFinder.of(), Set.of(MODULE));
        ModuleLayer.Controller layer = ModuleLayer.defineModules(modules, List.of(boot), _ -> loader);
        Module own = layer.layer().findModule(MODULE).orElseThrow();
        boot.modules().forEach(other -> layer.addReads(own, other));
        return loader;
    }

    private ModuleFinder finder() {
        Set<String> packages = new HashSet<>();
        jar.stream()
                .map(ZipEntry::getName)
                .filter(name -> name.startsWith("dev/") && name.endsWith(".class"))
                .forEach(name ->
                        packages.add(name.substring(0, name.lastIndexOf('/')).replace('/', '.')));
        ModuleDescriptor descriptor =
                ModuleDescriptor.newOpenModule(MODULE).packages(packages).build();
        ModuleReference module = new ModuleReference(descriptor, null) {
            @Override
            public ModuleReader open() throws IOException {
                throw new IOException("Only its class loader reads this module.");
            }
        };
        return new ModuleFinder() {
            @Override
            public Optional<ModuleReference> find(String name) {
                return name.equals(MODULE) ? Optional.of(module) : Optional.empty();
            }

            @Override
            public Set<ModuleReference> findAll() {
                return Set.of(module);
            }
        };
    }

    /** The jar comes first, since even the platform's loader finds a Sonde on the program's module path. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        ZipEntry entry = jar.getEntry(name.replace('.', '/') + ".class");
        if (entry == null) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> known = findLoadedClass(name);
            if (known != null) {
                return known;
            }
            try (InputStream in = jar.getInputStream(entry)) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    @Override
    protected @Nullable URL findResource(String module, String name) throws IOException {
        ZipEntry entry = jar.getEntry(name);
        return entry == null ? null : URL.of(URI.create(NAME + ":/resource"), new Resource(entry));
    }

    private final class Resource extends URLStreamHandler {
        private final ZipEntry entry;

        Resource(ZipEntry entry) {
            this.entry = entry;
        }

        @Override
        protected URLConnection openConnection(URL address) {
            return new URLConnection(address) {
                @Override
                public void connect() {}

                @Override
                public InputStream getInputStream() throws IOException {
                    return jar.getInputStream(entry);
                }
            };
        }
    }
}
