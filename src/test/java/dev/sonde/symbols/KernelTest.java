package dev.sonde.symbols;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KernelTest {
    private static Kernel listing(String text) throws IOException {
        return new Kernel(
                Files.writeString(Scratch.folder().resolve("kallsyms"), text).toString());
    }

    @Test
    void anAddressIsNamedAfterTheTextSymbolBeforeIt() throws IOException {
        Kernel kernel = listing("""
                0000000000000000 A fixed_percpu_data
                ffffffff81000000 T _stext
                ffffffff81000000 T startup_64
                ffffffff810000f0 T __pfx_memcpy
                ffffffff81000100 T __memcpy
                ffffffff81000100 W memcpy
                ffffffff81000200 t do_read.isra.0
                ffffffff81000300 T _etext
                ffffffff81000400 D jiffies
                ffffffffc0001000 t ext4_read\t[ext4]
                """);

        assertThat(kernel.symbolAt(0xffffffff81000000L)).isEqualTo("startup_64");
        assertThat(kernel.symbolAt(0xffffffff810001ffL)).isEqualTo("memcpy");
        assertThat(kernel.symbolAt(0xffffffff81000200L)).isEqualTo("do_read");
        assertThat(kernel.symbolAt(0xffffffffc0001010L)).isEqualTo("ext4_read");
        for (long unknown : new long[] {0, 0x1000, 0xffffffff80ffffffL, 0xffffffff81000400L, 0xffffffffd0000000L}) {
            assertThat(kernel.symbolAt(unknown)).isEqualTo("[kernel]");
        }
    }

    @Test
    void aLongListIsSearchedAcrossItsBlocksAndAliasesWithIt() throws IOException {
        long base = 0xffffffff81000000L;
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < 3000; i++) {
            lines.append("%1$x t __pfx_f%3$d\n%2$x T f%3$d\n%2$x t __alias_of_f%3$d\n"
                    .formatted(base + 64L * i - 16, base + 64L * i, i));
        }
        Kernel kernel = listing(lines.toString());

        for (int i = 0; i < 3000; i++) {
            assertThat(kernel.symbolAt(base + 64L * i + i % 64)).isEqualTo("f" + i);
        }
    }

    @Test
    void symbolsMayComeInAnyOrder() throws IOException {
        long base = 0xffffffffc0000000L;
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            lines.add("%x t function_%d\t[module]\n".formatted(base + 48L * i, i));
        }
        Collections.shuffle(lines, new Random(1));
        Kernel kernel = listing(String.join("", lines));

        for (int i = 0; i < 1000; i++) {
            assertThat(kernel.symbolAt(base + 48L * i + i % 48)).isEqualTo("function_" + i);
        }
    }

    @Test
    void hiddenAddressesAndAMissingListNameNothing() throws IOException {
        assertThat(listing("0000000000000000 T startup_64\n").symbolAt(0)).isEqualTo("[kernel]");
        assertThat(new Kernel(Scratch.folder().resolve("absent").toString()).symbolAt(0xffffffff81000000L))
                .isEqualTo("[kernel]");
    }
}
