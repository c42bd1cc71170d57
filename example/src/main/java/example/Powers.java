package example;

import dev.sonde.Sonde;
import java.math.BigInteger;
import java.time.Duration;

public final class Powers {
    private Powers() {}

    public static void main(String[] arguments) {
        System.out.println(Sonde.profileFor(Duration.ofMillis(500), Powers::digits));
    }

    static String digits() {
        return BigInteger.TWO.pow(50_000).toString();
    }
}
