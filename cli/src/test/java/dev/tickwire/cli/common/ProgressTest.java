package dev.tickwire.cli.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final StringWriter screen = new StringWriter();
    private long now;

    @Test
    void printsAPlainLineEveryFewSecondsToAPipe() {
        try (var progress = progress(false, Map.of())) {
            progress.update("one");
            progress.update("two");
            now += Duration.ofSeconds(5).toNanos();
            progress.update("three");
            progress.println("fail");
        }
        assertThat(screen.toString().lines()).containsExactly("one", "three", "fail");
    }

    @Test
    void aNewStageDoesNotWaitItsTurn() {
        try (var progress = progress(false, Map.of())) {
            progress.update("waiting");
            progress.endStage();
            progress.update("1 done");
            progress.update("2 done");
        }
        assertThat(screen.toString().lines()).containsExactly("waiting", "1 done");
    }

    @Test
    void redrawsOneLineWithinTheTerminalsWidth() {
        try (var progress = progress(true, Map.of("COLUMNS", "10"))) {
            progress.update("one");
            progress.update("longer than the screen");
        }
        assertThat(screen).hasToString("one\r   \rlonger th\r         \r");
    }

    @Test
    void keepsEscapeCodesOutOfTheStatus() {
        progress(false, Map.of()).update("a\033[2Jb");
        assertThat(screen.toString()).doesNotContain("\033");
    }

    private Progress progress(boolean attached, Map<String, String> environment) {
        return new Progress(new PrintWriter(screen), Terminal.of(attached, environment), () -> now);
    }
}
