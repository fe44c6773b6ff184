package dev.tickwire.cli.conform;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SuiteOptionsTest {
    private static String rerun(String server) {
        return SuiteOptions.rerunLine(List.of(("tickwire conform server -- " + server).split(" ")));
    }

    @Test
    void aRerunCommandSaysWhereItLeftSomethingOut() {
        assertThat(rerun("./game -p {port}")).isEqualTo("tickwire conform server -- ./game -p '{port}'");
        assertThat(rerun("./game {port} -p hunter2"))
                .endsWith("./game '{port}' -p '***'  # *** stands for what may be a secret; put it back");
    }
}
