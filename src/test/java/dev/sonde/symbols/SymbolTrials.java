package dev.sonde.symbols;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the readers of libraries promise for any bytes, and the inputs from which a fuzzer starts. */
public final class SymbolTrials {
    private static final long START = 0x7f00_0000_0000L;
    private static final int CODE_SIZE = 4096;

    private SymbolTrials() {}

    /** Without padding, so that the code is mapped from offset 0 and nearly every byte matters. */
    public static List<byte[]> libraries() throws IOException {
        List<byte[]> files = new ArrayList<>();
        for (String flag : List.of("-O2", "-s", "-Wl,--no-eh-frame-hdr,--hash-style=sysv", "-mforce-drap")) {
            files.add(Files.readAllBytes(Binaries.compile(flag, "-nostartfiles", "-Wl,-z,noseparate-code,-z,norelro")));
        }
        return files;
    }

    public static List<byte[]> mangledNames() {
        return Stream.of(
                        "_ZN4acme6ParserIiSt6vectorIcSaIcEEE5parseERKS3_PFvT_E.cold.1",
                        "_ZZN4acme3runEvENKUliE0_clEi@@V1",
                        "_ZThn8_N12_GLOBAL__N_14TaskB5cxx11D2Ev",
                        "_ZN4acme1fIJiLi3EEXadL_Z1gvEEEEDTplfp_Li1EEDpT_",
                        "_ZN4acme1AcvPA3_iEv",
                        "_ZN4acme25_$LT$T$u20$as$u20$a..B$GT$3run17h0123456789abcdefE",
                        "_RNvXs_NtCs1a_4acme3fooINtB4_3BarRShKj2_ENtNtB6_3fmt5Debug3fmt",
                        "_RNCINvMC4acmeTlFUKCEuE3runDG_NtB4_1Tp1XhEL_E0u7caf_dma")
                .map(name -> name.getBytes(ISO_8859_1))
                .toList();
    }

    public static void names(Path file) throws IOException {
        library(file).ifPresent(library -> {
            for (int offset = 0x200; offset < 0x700; offset += 0x70) {
                assertThat(library.symbolAt(START + offset)).isNotEmpty();
            }
            library.addressOf("counter");
            library.closeFile();
        });
    }

    public static void demangle(byte[] bytes) {
        String symbol = new String(bytes, ISO_8859_1);
        String plain = SymbolNames.plain(symbol);
        String name = Demangler.demangle(plain);
        if (name.isEmpty() != plain.isEmpty() || name.length() > Math.max(plain.length(), 65_536)) {
            throw new AssertionError("'" + symbol + "' is named '" + name + "'");
        }
    }

    /** Empty if the file does not begin like ELF. */
    private static Optional<Library> library(Path file) throws IOException {
        Mapping mapping = Binaries.pretend(new Mapping(START, START + CODE_SIZE, 0, 0, 0, "", 0), file);
        return Optional.ofNullable(ElfLocator.of(mapping)).map(image -> new Library(image, DebugFiles.SYSTEM_ROOT));
    }
}
