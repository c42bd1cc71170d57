package dev.sonde.attach;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LauncherOptionsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "-p mods -m app/Main -p 8080",
                "--module-path=mods --module=app -p 8080",
                "-Da=b -cp lib -p mods Main -p 8080",
                "@flags -p mods -jar app.jar -p 8080"
            })
    void theProgramsOwnArgumentsAreNotTakenForOptions(String line) {
        LauncherOptions options = LauncherOptions.parse(List.of(line.split(" ")));

        assertThat(options.values("-p", "--module-path")).containsExactly("mods");
    }
}
