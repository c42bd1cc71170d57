package dev.sonde.symbols;

import static dev.sonde.symbols.Binaries.address;
import static dev.sonde.symbols.Binaries.run;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Native;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.lang.foreign.Linker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(value = OS.LINUX, disabledReason = "It is about ELF libraries")
class LibraryTest {
    @ParameterizedTest
    @ValueSource(strings = {"-O2", "-Wl,-Ttext-segment=0x200000", "-Wl,-z,noseparate-code"})
    void everyFunctionThatNmListsIsNamedFromItsFirstByteToItsLast(String layout) {
        assertAgreesWithNm(Native.load(Binaries.compile(layout)));
    }

    @Test
    void segmentsMayShareAPageOfTheFileAsLldLaysThemOut() throws IOException {
        Path script = Files.writeString(Scratch.folder().resolve("packed.ld"), """
                PHDRS {
                  r PT_LOAD FILEHDR PHDRS; x PT_LOAD; w PT_LOAD;
                  d PT_DYNAMIC; e PT_GNU_EH_FRAME; s PT_GNU_STACK FLAGS(6);
                }
                SECTIONS {
                  . = SIZEOF_HEADERS;
                  .note.gnu.build-id : { *(.note.gnu.build-id) } :r
                  .dynsym : { *(.dynsym) } :r
                  .rela.plt : { *(.rela.plt) } :r
                  .eh_frame_hdr : { *(.eh_frame_hdr) } :r :e
                  .eh_frame : { *(.eh_frame) } :r
                  . += 0x1000;
                  .text : { *(.text*) } :x
                  .plt : { *(.plt) } :x
                  . += 0x1000;
                  .dynamic : { *(.dynamic) } :w :d
                  .got.plt : { *(.got.plt) } :w
                  .data : { *(.data*) } :w
                }
                """);
        Native loaded = Native.load(Binaries.compile("-nostartfiles", "-Wl,-T," + script));

        assertThat(Binaries.mapping(Binaries.library(loaded)).offset()).isZero();
        assertAgreesWithNm(loaded);
    }

    private static void assertAgreesWithNm(Native loaded) {
        Library library = Binaries.library(loaded);
        long bias = Binaries.bias(loaded.symbols(), loaded.file(), "exported");
        List<String[]> functions = sizedFunctions(loaded.file());

        assertThat(functions).hasSizeGreaterThanOrEqualTo(5);
        for (String[] function : functions) {
            long start = bias + Long.parseLong(function[0], 16);
            assertThat(library.symbolAt(start)).isEqualTo(function[3]);
            assertThat(library.symbolAt(start + Long.parseLong(function[1], 16) - 1))
                    .isEqualTo(function[3]);
            assertThat(library.addressOf(function[3])).isEqualTo(start);
        }
    }

    /** Address, size, type and name. */
    private static List<String[]> sizedFunctions(Object file) {
        return run("nm", "--print-size", "--defined-only", file).stream()
                .map(line -> line.split(" "))
                .filter(fields -> fields.length == 4 && fields[2].equalsIgnoreCase("t"))
                .toList();
    }

    @Test
    void theJvmsFunctionsHaveOneOfTheNamesThatNmGives() throws IOException {
        Library jvm = Binaries.named("libjvm.so");
        String file = Binaries.mapping(jvm).path();
        long bias = jvm.addressOf("JVM_GC") - Binaries.nm(file, "JVM_GC", "--dynamic");
        Map<Long, List<String[]>> aliases =
                sizedFunctions(file).stream().collect(Collectors.groupingBy(fields -> Long.parseLong(fields[0], 16)));

        assertThat(jvm.symbolAt(jvm.addressOf("JVM_GC"))).isEqualTo("JVM_GC");
        aliases.keySet().stream()
                .limit(1000)
                .forEach(address -> assertThat(aliases.get(address))
                        .extracting(fields -> Demangler.demangle(SymbolNames.plain(fields[3])))
                        .contains(jvm.symbolAt(bias + address)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-s", "-s -fno-dwarf2-cfi-asm -mcmodel=large"})
    void aStrippedFunctionIsNamedByItsStartAndNotAfterItsNeighbour(String flags) {
        Native loaded = Native.load(Binaries.compile(flags.split(" ")));
        Library library = Binaries.library(loaded);
        long hidden = loaded.call("where_hidden", 0);
        long bias = Binaries.bias(loaded.symbols(), loaded.file(), "exported");

        assertThat(library.symbolAt(address(loaded.symbols(), "exported") + 1)).isEqualTo("exported");
        assertThat(library.symbolAt(hidden + 20)).isEqualTo("libtest.so+0x%x", hidden - bias);
    }

    @Test
    void withoutUnwindInformationTheOffsetIsThePcs() {
        Native loaded = Native.load(Binaries.compile("-s", "-fno-asynchronous-unwind-tables"));
        long pc = loaded.call("where_hidden", 0) + 20;
        long bias = Binaries.bias(loaded.symbols(), loaded.file(), "exported");

        assertThat(Binaries.library(loaded).symbolAt(pc)).isEqualTo("libtest.so+0x%x", pc - bias);
    }

    @Test
    void aliasesYieldToThePublicNameAndAssemblyNeedsNoSize() {
        Native loaded = Native.of("""
                long __libc_exported(long n) { return n + 1; }
                long exported(long) __attribute__((weak, alias("__libc_exported")));
                static long ex(long) __attribute__((used, alias("__libc_exported")));
                long mangled(long) __asm__("_ZN4Heap4growEl.part.0");
                long mangled(long n) { return 3 * n; }
                __asm__(".text; .globl bare; bare: nop; nop; ret");
                """);
        Library library = Binaries.library(loaded);

        assertThat(library.symbolAt(address(loaded.symbols(), "exported"))).isEqualTo("exported");
        assertThat(library.symbolAt(library.addressOf("_ZN4Heap4growEl.part.0")))
                .isEqualTo("Heap::grow");
        assertThat(library.symbolAt(address(loaded.symbols(), "bare") + 2)).isEqualTo("bare");
    }

    @ParameterizedTest
    @CsvSource({
        "inflate.part.0, inflate",
        "f.isra.0.constprop.12.cold, f",
        "f.llvm.1234567, f",
        "memcpy@@GLIBC_2.14, memcpy",
        "main.init.0, main.init.0",
        "runtime.gcDrain, runtime.gcDrain",
        ".cold, .cold"
    })
    void versionsAndCompilerSuffixesAreDropped(String symbol, String plain) {
        assertThat(SymbolNames.plain(symbol)).isEqualTo(plain);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Wl,-z,lazy", "-Wl,-z,ibtplt"})
    void pltEntriesAreNamedAsObjdumpNamesThem(String style) {
        Native loaded = Native.load(Binaries.compile("-s", style));
        Library library = Binaries.library(loaded);
        long bias = Binaries.bias(loaded.symbols(), loaded.file(), "exported");
        List<String[]> entries = run("objdump", "-d", loaded.file()).stream()
                .filter(line -> line.endsWith("@plt>:"))
                .map(line -> line.split("[ <>]+"))
                .toList();

        assertThat(entries).hasSizeGreaterThanOrEqualTo(5);
        for (String[] entry : entries) {
            long start = bias + Long.parseLong(entry[0], 16);
            assertThat(library.symbolAt(start)).isEqualTo(entry[1]);
            assertThat(library.symbolAt(start + 6)).isEqualTo(entry[1]);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"malloc", "free", "pthread_cond_wait", "realpath"})
    void libcsFunctionsAreWhereTheLoaderSaysInTheirDefaultVersion(String name) {
        Library libc = Binaries.named("libc.so.6");
        long address = address(Linker.nativeLinker().defaultLookup(), name);

        assertThat(libc.addressOf(name)).isEqualTo(address);
        assertThat(libc.symbolAt(address + 1)).isEqualTo(name);
    }

    @Test
    void variablesHaveAnAddressAndImportsHaveNone() {
        Native loaded = Native.load(Binaries.compile());
        Library library = Binaries.library(loaded);

        assertThat(library.addressOf("counter")).isEqualTo(address(loaded.symbols(), "counter"));
        assertThat(library.addressOf("count")).isZero();
        assertThat(library.addressOf("getpid")).isZero();
    }

    @Test
    void theVdsoIsReadFromMemory() {
        Library vdso = Binaries.named("vdso");

        assertThat(vdso.symbolAt(vdso.addressOf("__vdso_clock_gettime"))).isEqualTo("clock_gettime");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gnu", "sysv"})
    void aDeletedLibraryIsReadFromMemory(String hashStyle) throws IOException {
        Native loaded = Native.load(Binaries.compile("-Wl,--hash-style=" + hashStyle));
        long hidden = Binaries.nm(loaded.file(), "hidden", "--no-sort");

        Files.delete(loaded.file());
        Library library = Binaries.unprivileged(Binaries.library(loaded));

        assertThat(library.name()).isEqualTo("libtest.so");
        assertThat(library.symbolAt(loaded.call("where_hidden", 0) + 9)).isEqualTo("libtest.so+0x%x", hidden);
        for (String name : List.of("exported", "where_hidden", "branches", "grows")) {
            assertThat(library.symbolAt(address(loaded.symbols(), name))).isEqualTo(name);
        }
    }

    @Test
    void aFileReplacedAfterItWasParsedLendsNoNames() throws IOException {
        Native loaded = Native.load(Binaries.compile());
        long pc = address(loaded.symbols(), "exported");
        List<Library> views = List.of(Binaries.library(loaded), Binaries.unprivileged(Binaries.library(loaded)));
        views.forEach(library -> library.symbolAt(pc));
        views.forEach(Library::closeFile);

        Files.move(Binaries.compile("-Dexported=imposter"), loaded.file(), REPLACE_EXISTING);

        assertThat(views).extracting(library -> library.symbolAt(pc)).containsOnly("exported");
    }

    @Test
    void withNeitherFileNorMemoryTheNameIsAnOffset() {
        Library library = Binaries.of(new Mapping(0x5000, 0x6000, 0, 0x1000, 1, "/gone/libgone.so", 0));

        assertThat(library.symbolAt(0x5010)).isEqualTo("libgone.so+0x1010");
        assertThat(library.addressOf("exported")).isZero();
    }

    @Test
    void anExecutableThatIsNotPositionIndependentKeepsItsAddresses() throws IOException {
        Path source = Files.writeString(Scratch.folder().resolve("main.c"), """
                #include <stdio.h>
                int main(void) {
                    FILE *maps = fopen("/proc/self/maps", "r");
                    for (int c; (c = getc(maps)) != EOF;) putchar(c);
                }
                """);
        Path program = source.resolveSibling("program");
        run("gcc", "-no-pie", "-o", program, source);
        Path maps = Files.write(source.resolveSibling("maps"), run(program));
        Library library =
                Binaries.of(Binaries.pretend(Mapping.readAll(maps.toString()).getFirst(), program));
        long main = Binaries.nm(program, "main", "--no-sort");

        assertThat(library.addressOf("main")).isEqualTo(main);
        assertThat(library.symbolAt(main + 1)).isEqualTo("main");
    }

    @Test
    void anInterruptedThreadGetsItsAnswerAndStaysInterrupted() {
        Native loaded = Native.load(Binaries.compile());
        long hidden = loaded.call("where_hidden", 0);

        Thread.currentThread().interrupt();
        String name = Binaries.library(loaded).symbolAt(hidden);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(name).isEqualTo("hidden");
    }
}
