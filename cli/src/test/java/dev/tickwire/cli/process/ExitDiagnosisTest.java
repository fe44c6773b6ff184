package dev.tickwire.cli.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tickwire.reports.capacity.Bottleneck;
import dev.tickwire.reports.capacity.Cause;
import org.junit.jupiter.api.Test;

class ExitDiagnosisTest {
    @Test
    void aHiddenWordDoesNotHideThatMemoryRanOut() {
        assertThat(ExitDiagnosis.of(134, "heap out of memory", "heap out of ***"))
                .isEqualTo(new Cause(Bottleneck.SERVER_MEMORY, "the server ran out of memory."));
    }

    @Test
    void quotesTheLastLineAsItMayBeShown() {
        assertThat(ExitDiagnosis.of(9, "starting\nrefused hunter2", "starting\nrefused ***")
                        .toString())
                .contains("status 9", "refused ***")
                .doesNotContain("hunter2", "starting");
    }
}
