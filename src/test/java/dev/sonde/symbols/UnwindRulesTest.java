package dev.sonde.symbols;

import static dev.sonde.symbols.Binaries.address;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Native;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The native core's rules for unwinding, against those that binutils read. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "It is about ELF libraries")
@Tag("long")
class UnwindRulesTest {
    private static final Native CORE =
            Native.of(Scratch.read(Path.of("src/test/c/unwind_rules.c")), "-iquote", "native-core", "-Wl,-Bsymbolic");
    private static final LongUnaryOperator RULE_AT = CORE.function("rule_at");

    private static final Rule NONE = new Rule(0, 0, 0);
    private static final int SP = 1;
    private static final int FP = 2;
    private static final int PLT = 3;
    private static final int OUTERMOST = 4;
    private static final int SIGNAL = 5;
    private static final int REALIGNED = 6;

    private record Rule(int kind, int words, int rbp) {}

    private record Row(long address, Rule rule) {}

    @Test
    void libcsRulesAreWhatReadelfReads() throws IOException {
        String file = Binaries.mapping(Binaries.named("libc.so.6")).path();
        List<Row> rows = readelf(file);

        assertAgrees(rows, Binaries.bias(Linker.nativeLinker().defaultLookup(), file, "malloc"));
        assertThat(rows.stream().map(row -> row.rule.kind).distinct()).contains(SP, FP, OUTERMOST, SIGNAL);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-O2",
                "-O0 -fno-omit-frame-pointer",
                "-Wl,-Ttext-segment=0x200000",
                "-fno-dwarf2-cfi-asm -mcmodel=large",
                "-ftoplevel-reorder -ffunction-sections -Wl,--sort-section=name"
            })
    void aCompiledLibrarysRulesAreWhatReadelfReads(String flags) {
        Native loaded = Native.load(Binaries.compile(flags.split(" ")));

        List<Row> rows = readelf(loaded.file());

        assertThat(rows).hasSizeGreaterThan(15);
        assertAgrees(rows, Binaries.bias(loaded.symbols(), loaded.file(), "exported"));
    }

    @Test
    void rulesThatDoNotFitAreNoneAndRememberedOnesComeBack() {
        Native loaded = Native.of("""
                __asm__(".text; .globl exported; exported: .cfi_startproc\\n"
                    "nop; .cfi_def_cfa_offset 32; .cfi_offset rbp, -24\\n"
                    "nop; .cfi_remember_state; .cfi_def_cfa_offset 8 * 65535\\n"
                    "nop; .cfi_def_cfa_offset 12\\n"
                    "nop; .cfi_def_cfa rbx, 16\\n"
                    "nop; .cfi_restore_state\\n"
                    "nop; .cfi_offset rbp, -8 * 8191\\n"
                    "nop; .cfi_offset rbp, -8 * 8192\\n"
                    "nop; .cfi_register rbp, rax\\n"
                    "nop; .cfi_restore rbp\\n"
                    "nop; .cfi_offset rip, -16\\n"
                    "nop; .cfi_undefined rip\\n"
                    ".skip 70000; .cfi_restore rip\\n"
                    "ret; .cfi_endproc");
                """);

        assertThat(rulesFrom(loaded, "exported"))
                .containsExactly(
                        new Rule(SP, 1, 0),
                        new Rule(SP, 4, 3),
                        new Rule(SP, 65535, 3),
                        NONE,
                        new Rule(SP, 4, 3),
                        new Rule(SP, 4, 8191),
                        NONE,
                        new Rule(SP, 4, 0),
                        NONE,
                        new Rule(OUTERMOST, 0, 0),
                        new Rule(SP, 4, 0),
                        NONE);
    }

    @Test
    void aRealignedFrameSaysWhereItKeepsItsCfa() {
        Native loaded = Native.of("""
                static __attribute__((noipa)) long below(void *a, void *b, long *rbp, long cfa) {
                    long words = 1;
                    while (rbp[-words] != cfa) words++;
                    return words;
                }
                /* The first argument on the stack lies at the CFA. */
                long exported(long n, long b, long c, long d, long e, long f, long onStack) {
                    char aligned[64] __attribute__((aligned(64))), grown[n];
                    return below(aligned, grown, __builtin_frame_address(0), (long) &onStack);
                }
                """, "-fno-toplevel-reorder", "-mforce-drap");
        int words = (int) loaded.call("exported", 100);

        assertThat(rulesFrom(loaded, "exported"))
                .containsSubsequence(new Rule(SP, 1, 0), NONE, new Rule(REALIGNED, words, 0), new Rule(SP, 1, 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-fno-asynchronous-unwind-tables", "-Wl,--no-eh-frame-hdr"})
    void aLibraryWithoutAnIndexOfItsFunctionsHasNoRules(String flag) {
        Native loaded = Native.of("long exported(long n) { return n; }", "-nostdlib", flag);

        assertThat(rulesFrom(loaded, "exported")).containsExactly(NONE);
    }

    @Test
    void theVdsoAndTheProgramItselfHaveRules() {
        for (long pc : List.of(
                Binaries.named("vdso").addressOf("__vdso_clock_gettime"),
                Binaries.named("java").start())) {
            assertThat(CORE.call("header_for", pc)).isNotZero();
        }
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aDamagedEhFrameGivesSomeRuleInBoundedTime() {
        long function = address(Native.load(Binaries.compile()).symbols(), "exported");
        long header = CORE.call("header_for", function);
        MemorySegment sound = MemorySegment.ofAddress(header).reinterpret(512);
        Random random = new Random(1);
        TreeMap<Integer, Integer> kinds = new TreeMap<>();
        try (Arena arena = Arena.ofConfined()) {
            // All addresses in it are relative, so a copy describes code at the same distance.
            MemorySegment copy = arena.allocate(sound.byteSize(), Long.BYTES);
            CORE.call("use_header", copy.address());
            for (int round = 0; round < 2000; round++) {
                copy.copyFrom(sound);
                for (int changes = random.nextInt(24); changes > 0; changes--) {
                    copy.set(ValueLayout.JAVA_BYTE, random.nextInt(512), (byte) random.nextInt());
                }
                kinds.merge(ruleAt(copy.address() + function - header + random.nextInt(300)).kind, 1, Integer::sum);
            }
        }

        assertThat(kinds).containsKeys(NONE.kind, SP);
        assertThat(kinds.lastKey()).isLessThanOrEqualTo(REALIGNED);
    }

    private static Rule ruleAt(long pc) {
        long packed = RULE_AT.applyAsLong(pc);
        return new Rule((int) (packed >> 48), (int) packed / 8, (int) ((packed >> 32) & 0xffff) / 8);
    }

    /** At the first and the last byte of each row. */
    private static void assertAgrees(List<Row> rows, long bias) {
        CORE.call("use_header", CORE.call("header_for", bias + rows.getFirst().address));
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            long last = i + 1 < rows.size() ? rows.get(i + 1).address - 1 : row.address;
            assertThat(List.of(ruleAt(bias + row.address), ruleAt(bias + last)))
                    .as("%s", row)
                    .containsOnly(row.rule);
        }
    }

    /** Those of a function and the code that follows it, without repeats. */
    private static List<Rule> rulesFrom(Native loaded, String function) {
        long start = address(loaded.symbols(), function);
        CORE.call("use_header", CORE.call("header_for", start));
        List<Rule> rules = new ArrayList<>();
        LongStream.concat(LongStream.range(0, 256), LongStream.range(70_000, 70_100))
                .forEach(offset -> {
                    Rule rule = ruleAt(start + offset);
                    if (rules.isEmpty() || !rules.getLast().equals(rule)) {
                        rules.add(rule);
                    }
                });
        return rules;
    }

    private static List<Row> readelf(Object file) {
        TreeMap<Long, Rule> rules = new TreeMap<>();
        TreeMap<String, Rule> initial = new TreeMap<>();
        String dump = String.join(
                "\n", Binaries.run("readelf", "--debug-dump=frames-interp", "--debug-dump=no-follow-links", file));
        for (String entry : dump.split("\n\n+", -1)) {
            List<String[]> lines = entry.lines()
                    .map(line -> line.replaceAll(" \\(\\w+\\)", "").strip().split(" +|=|\\.\\."))
                    .toList();
            String[] head = lines.isEmpty() ? new String[0] : lines.getFirst();
            if (head.length > 4 && head[3].equals("CIE")) {
                Rule rule = lines.size() > 2 ? rule(lines.get(1), lines.getLast()) : NONE;
                initial.put(head[0], head[4].contains("S") ? new Rule(SIGNAL, 0, 0) : rule);
            } else if (head.length > 8 && head[3].equals("FDE")) {
                addFunction(rules, lines, initial.get(head[5]));
            }
        }
        List<Row> rows = new ArrayList<>();
        rules.forEach((address, rule) -> {
            if (!rule.equals(rows.isEmpty() ? NONE : rows.getLast().rule)) {
                rows.add(new Row(address, rule));
            }
        });
        return rows;
    }

    private static void addFunction(Map<Long, Rule> rules, List<String[]> lines, Rule initial) {
        long end = Long.parseLong(lines.getFirst()[8], 16);
        rules.put(Long.parseLong(lines.getFirst()[7], 16), initial);
        for (int i = 2; i < lines.size() && initial.kind != SIGNAL; i++) {
            long address = Long.parseLong(lines.get(i)[0], 16);
            if (address < end) {
                rules.put(address, rule(lines.get(1), lines.get(i)));
            }
        }
        rules.putIfAbsent(end, NONE);
    }

    private static Rule rule(String[] columns, String[] cells) {
        int rbpColumn = List.of(columns).indexOf("rbp");
        String rbp = rbpColumn < 0 ? "u" : cells[rbpColumn];
        String returnAddress = cells[cells.length - 1];
        String cfa = cells[1];
        if (returnAddress.equals("u")) {
            return new Rule(OUTERMOST, 0, 0);
        }
        if (!returnAddress.equals("c-8") || !rbp.matches("u|c-\\d+") || !cfa.matches("exp|r[sb]p\\+\\d+")) {
            return NONE;
        }
        // readelf does not show expressions here. With rbp untouched, these libraries have only the PLT's.
        return cfa.equals("exp")
                ? new Rule(PLT, 0, 0)
                : new Rule(
                        cfa.startsWith("rsp") ? SP : FP,
                        Integer.parseInt(cfa.substring(4)) / 8,
                        rbp.equals("u") ? 0 : Integer.parseInt(rbp.substring(2)) / 8);
    }
}
