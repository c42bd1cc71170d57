package dev.sonde.symbols;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ELF objects that this process had loaded at the last {@link #refresh}. Not thread-safe. */
public final class Libraries {
    private List<Library> libraries = List.of();

    /** Knows no library until it is refreshed. */
    public Libraries() {}

    /**
     * Reads the memory map again. A library that is still loaded stays the same object.
     *
     * @return whether a known library went away or was replaced
     */
    public boolean refresh() {
        List<Mapping> mappings;
        try {
            mappings = Mapping.readAll("/proc/self/maps");
        } catch (IOException _) {
            return false;
        }
        List<Library> loaded = new ArrayList<>();
        int kept = 0;
        for (Mapping mapping : mappings) {
            // The kernel lists a range again if it grows while the list is being read.
            if (!loaded.isEmpty() && mapping.start() < loaded.getLast().end()) {
                continue;
            }
            Library known = at(mapping.start());
            if (known != null && known.isLoadedAs(mapping)) {
                loaded.add(known);
                kept++;
                continue;
            }
            ElfLocator image = ElfLocator.of(mapping);
            if (image != null) {
                loaded.add(new Library(image, DebugFiles.SYSTEM_ROOT));
            }
        }
        boolean anyLeft = kept < libraries.size();
        closeFiles();
        libraries = List.copyOf(loaded);
        return anyLeft;
    }

    /** The library whose executable range holds an address. */
    public @Nullable Library at(long pc) {
        int low = 0;
        int high = libraries.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            Library library = libraries.get(middle);
            if (pc < library.start()) {
                high = middle;
            } else if (pc >= library.end()) {
                low = middle + 1;
            } else {
                return library;
            }
        }
        return null;
    }

    /** Closes the files that naming has left open. */
    public void closeFiles() {
        for (int i = 0; i < libraries.size(); i++) {
            libraries.get(i).closeFile();
        }
    }

    /** In order of address. A later refresh does not change the list. */
    public List<Library> all() {
        return libraries;
    }
}
