package dev.sonde.symbols;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DemanglerTest {
    /** A symbol, a space, and its name. */
    private static final String CASES = """
            _ZN7Compile8OptimizeEv Compile::Optimize
            _ZL4stepi.part.0.cold step
            _ZNSt6vectorIiSaIiEE9push_backERKi std::vector::push_back
            _ZNSsC1Ev std::basic_string::basic_string
            _ZN1AIiED0Ev A::~A
            _ZN1BCI21AEi B::B
            _ZN1A4nameB5cxx11Ev A::name
            _ZN1AlsIiEEvT_ A::operator<<
            _Znam operator new[]
            _ZNK1n1AcvPKNS_1BEEv n::A::operator n::B const*
            _ZNK1AcvT_IiEEv A::operator T
            _ZNK1AcvPFviEEv A::operator void (*)()
            _ZN12_GLOBAL__N_13runEv (anonymous namespace)::run
            _ZZN3Foo3barEvENKUlvE_clEv Foo::bar::{lambda#1}::operator()
            _ZZ1fvENKUlT_E0_clIiEEDaS_ f::{lambda#2}::operator()
            _ZThn16_N1A1fEv non-virtual thunk to A::f
            _ZTv0_n24_NSoD1Ev virtual thunk to std::basic_ostream::~basic_ostream
            _ZTch0_h8_N1A1fEv covariant return thunk to A::f
            _ZN1AIXplLi1EszcvT__EEJLb1EA3_iEE1fEv A::f
            _ZN1AIXsr1BIiEE1cEE1fEv A::f
            _ZN1AIXsr1BIiE1cEE1fEv A::f
            _ZN1AIXadL_ZN1B1gEvEEE1fEv A::f
            _ZN1p4main17h0275a7ecf5b57f59E.llvm.123 p::main
            _ZN1p13gr$uf6$$udf$e17h0275a7ecf5b57f59E p::größe
            _ZN1p14drop$LT$u8$GT$17h0275a7ecf5b57f59E p::drop
            _ZN36_$LT$p..V$LT$T$GT$$u20$as$u20$Eq$GT$2eq17h0275a7ecf5b57f59E <p::V as Eq>::eq
            _RNvCs12jkoC9p3aE_1pu10wgv71a119e p::日本語
            _RINvCs12jkoC9p3aE_1pu9gre_6ka8idEB2_.llvm.1 p::größe
            _RNCNvC1p4mains_0 p::main::{closure#1}
            _RNvMC1pINtB2_1VhKj3_E3new <p::V>::new
            _RNvXs_Cs12jkoC9p3aE_1pAhj4_NtB4_5Shape4area <[u8; 4] as p::Shape>::area
            _RNvXC1pFG_UKCRL0_hEhNtB2_1S1f <unsafe extern "C" fn(&u8) -> u8 as p::S>::f
            """;

    @Test
    void aSymbolBecomesItsQualifiedNameAlone() {
        for (String line : CASES.lines().toList()) {
            String[] sides = line.split(" ", 2);
            assertThat(Demangler.demangle(sides[0])).as(sides[0]).isEqualTo(sides[1]);
        }
    }

    @Test
    void whatIsNotUnderstoodComesBackUnchanged() {
        assertUnchanged("", "main", "read.cold", "_Z", "_R", "_Run", "_ZN3Foo", "_Z99999999999a", "_ZNS5_1fEv");
    }

    @Test
    void endlessNestingAndHugeNamesComeBackUnchanged() {
        int many = 100_000;
        assertUnchanged(
                "_Z" + "Z".repeat(many),
                "_Z1fI" + "P".repeat(many),
                "_Z1fI" + "J".repeat(many),
                "_Z1fIX" + "ng".repeat(many),
                "_ZN" + "1a".repeat(many) + "E",
                "_R" + "Nv".repeat(many),
                "_RNvB_1a",
                "_RCu" + many + "a".repeat(many));
    }

    @Test
    void backReferencesThatDoubleAtEveryStepAreGivenUp() {
        String digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        StringBuilder symbol = new StringBuilder("_RM" + "T".repeat(50) + "u");
        for (int inner = 50; inner > 0; inner--) {
            symbol.append('B').append(digits.charAt(inner)).append("_E");
        }
        assertUnchanged(symbol.append("B0_").toString());
    }

    @Test
    void aDamagedSymbolNeitherThrowsNorHangs() {
        List<String> symbols = CASES.lines().map(line -> line.split(" ", 2)[0]).toList();
        Random random = new Random(1);
        for (int i = 0; i < 100_000; i++) {
            StringBuilder symbol = new StringBuilder(symbols.get(random.nextInt(symbols.size())));
            for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
                String donor = symbols.get(random.nextInt(symbols.size()));
                int from = random.nextInt(donor.length());
                String graft = random.nextBoolean()
                        ? donor.substring(from, random.nextInt(from, donor.length() + 1))
                        : Character.toString(random.nextInt(256));
                int at = random.nextInt(2, symbol.length() + 1);
                symbol.replace(at, at + random.nextInt(3), graft);
            }
            assertThat(Demangler.demangle(symbol.toString())).isNotEmpty();
        }
    }

    private static void assertUnchanged(String... symbols) {
        for (String symbol : symbols) {
            assertThat(Demangler.demangle(symbol)).isSameAs(symbol);
        }
    }
}
