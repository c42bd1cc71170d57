package dev.sonde.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassNamesTest {
    @ParameterizedTest
    @CsvSource({
        "a/B$$Lambda+0x00007f5c40001a20, a.B$$Lambda",
        "a.B$$Lambda/0x00007f5c40001a20, a.B$$Lambda",
        "java/lang/invoke/LambdaForm$MH.0x800000041, java.lang.invoke.LambdaForm$MH",
        "jdk/proxy2/$Proxy17, jdk.proxy.$Proxy",
        "com/sun/proxy/jdk/proxy1/$Proxy3, com.sun.proxy.jdk.proxy.$Proxy",
        "a/b2/$Proxy3, a.b2.$Proxy",
        "$Proxy0, $Proxy",
        "a/B$MockitoMock$Xq3LpT9a, a.B$MockitoMock",
        "a/B$$EnhancerBySpringCGLIB$$5f2a91c0, a.B$$EnhancerBySpringCGLIB",
        "a/B$1, a.B$1",
        "a/B$Proxy2, a.B$Proxy2",
        "a/Sha0x256, a.Sha0x256"
    })
    void whatDiffersFromRunToRunIsLeftOutAndNothingElse(String internal, String readable) {
        assertThat(ClassNames.readable(internal)).isEqualTo(readable);
    }
}
