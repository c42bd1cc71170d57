package dev.sonde.symbols;

import static dev.sonde.symbols.Binaries.address;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Native;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "It is about ELF libraries")
class LibrariesTest {
    @Test
    void theProgramItsLibrariesAndTheVdsoAreFoundByAddress() {
        Libraries libraries = Binaries.libraries();

        assertThat(libraries.all()).extracting(Library::name).contains("java", "libjvm.so", "libc.so.6", "vdso");
        for (Library library : libraries.all()) {
            assertThat(libraries.at(library.start())).isSameAs(library);
            assertThat(libraries.at(library.end() - 1)).isSameAs(library);
            assertThat(libraries.at(library.end())).isNotSameAs(library);
        }
        assertThat(libraries.at(0)).isNull();
        assertThat(libraries.at(-1)).isNull();
    }

    @Test
    void refreshingKeepsWhatStayedAndReportsWhatLeft() throws IOException {
        Path file = Binaries.compile();
        Libraries libraries = Binaries.libraries();
        List<Library> before = libraries.all();
        long pc;
        try (Arena arena = Arena.ofConfined()) {
            pc = address(SymbolLookup.libraryLookup(file, arena), "exported");
            assertThat(libraries.at(pc)).isNull();
            assertThat(libraries.refresh()).isFalse();
            Library loaded = libraries.at(pc);

            Files.delete(file);

            assertThat(libraries.refresh()).isFalse();
            assertThat(libraries.all()).containsAll(before).contains(loaded);
        }
        assertThat(libraries.refresh()).isTrue();
        assertThat(libraries.at(pc)).isNull();
        assertThat(libraries.refresh()).isFalse();
    }

    @Test
    void aLibraryRewrittenInPlaceAndLoadedAgainIsANewOne() throws IOException {
        Path file = Native.compile("long first(long n) { return n; }");
        byte[] rebuilt = Files.readAllBytes(Native.compile("long other(long n) { return -n; }"));
        Libraries libraries = new Libraries();
        try (Arena arena = Arena.ofConfined()) {
            long pc = address(SymbolLookup.libraryLookup(file, arena), "first");
            libraries.refresh();
            assertThat(libraries.at(pc).symbolAt(pc)).isEqualTo("first");
        }
        Files.write(file, rebuilt);
        long pc = address(Native.load(file).symbols(), "other");

        assertThat(libraries.refresh()).isTrue();
        assertThat(libraries.at(pc).symbolAt(pc)).isEqualTo("other");
    }

    @Test
    void aPathMayHoldSpaces() throws IOException {
        Path file = Files.move(Binaries.compile(), Scratch.folder().resolve("lib with  spaces.so"), REPLACE_EXISTING);
        Native loaded = Native.load(file);
        Library library = Binaries.unprivileged(Binaries.library(loaded));

        assertThat(library.name()).isEqualTo("lib with  spaces.so");
        assertThat(library.symbolAt(loaded.call("where_hidden", 0))).isEqualTo("hidden");
    }

    @Test
    void piecesOfOneRangeAreJoinedAndDataIsLeftOut() throws IOException {
        Path maps = Files.writeString(Scratch.folder().resolve("maps"), """
                1000-2000 r--p 00000000 fe:00 7      /lib/a b.so (deleted)
                2000-3000 r-xp 00001000 fe:00 7      /lib/a b.so (deleted)
                3000-5000 rwxp 00002000 fe:00 7      /lib/a b.so (deleted)
                5000-6000 rw-p 00004000 fe:00 7      /lib/a b.so (deleted)
                6000-7000 rwxp 00000000 00:00 0\s
                """);

        assertThat(Mapping.readAll(maps.toString()))
                .containsExactly(new Mapping(0x2000, 0x5000, 0x3000, 0x1000, 7, "/lib/a b.so", 0x1000));
    }

    @Test
    void anExecutableMappingOfSomeOtherFileIsNoLibrary() throws IOException {
        Path code = Files.write(Scratch.folder().resolve("code"), new byte[4096]);

        assertThat(ElfLocator.of(Binaries.pretend(Binaries.mapping(Binaries.named("java")), code)))
                .isNull();
    }

    @Test
    void noFileStaysOpen() throws IOException {
        Native loaded = Native.load(Binaries.compile("-s"));
        for (Library library : List.of(Binaries.library(loaded), Binaries.named("vdso"))) {
            library.symbolAt(library.start());
            library.addressOf("counter");
            library.closeFile();
        }

        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            assertThat(descriptors.map(LibrariesTest::target))
                    .noneMatch(file -> file.equals(loaded.file()) || file.endsWith("mem") || file.endsWith("maps"));
        }
    }

    private static Path target(Path link) {
        try {
            return Files.readSymbolicLink(link);
        } catch (IOException _) {
            return link;
        }
    }
}
