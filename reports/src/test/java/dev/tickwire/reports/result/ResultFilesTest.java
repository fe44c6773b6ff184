package dev.tickwire.reports.result;

import static dev.tickwire.reports.load.Runs.judged;
import static dev.tickwire.reports.load.Runs.steady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.Written;
import dev.tickwire.reports.load.LoadResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultFilesTest {
    @TempDir
    Path folder;

    @Test
    void aWriteThatFailsPartWayLeavesNoFileOfAResult() throws IOException {
        judged(steady(20, 20)).writeTo(folder);
        ResultFolder.claim(folder).close();
        Files.createDirectories(
                folder.resolve(".result.json." + ProcessHandle.current().pid()));

        assertThatThrownBy(() -> judged(steady(20, 20)).writeTo(folder)).isInstanceOf(UncheckedIOException.class);

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void runsInTheSameSecondGetSeparateFolders() throws IOException {
        for (int run = 0; run < 3; run++) {
            ResultFolder.createNew(folder, "load");
        }

        assertThat(folder.toFile().list()).hasSize(3).allMatch(name -> name.matches("\\d{8}-\\d{6}-load(-\\d)?"));
    }

    @Test
    void anErrorAfterTheResultReplacesAPassAndKeepsAFailure() {
        try (ResultFolder claimed = ResultFolder.claim(folder)) {
            judged(steady(20, 20)).writeTo(folder);
            claimed.writeUnfinished("load", Written.RUN, "late trouble");
            assertThat(ResultFolder.isUnfinished(folder)).isTrue();

            judged(steady(500, 500)).writeTo(folder);
            claimed.writeUnfinished("load", Written.RUN, "late trouble");
            assertThat(LoadResult.read(folder).verdict()).isEqualTo(Verdict.FAIL);
        }
    }

    @Test
    void aFailedAssertionSurvivesReadingAndMerging() throws Exception {
        Written files = Written.of(judged(steady(20, 20)).withFailedAssertions(List.of("join is 3")), folder);

        assertThat(files.tests("failure")).isOne();
        assertThat(LoadResult.merge(List.of(folder)).reasons())
                .containsExactly("Missed Gatling's assertion: join is 3");
        assertThat(LoadResult.read(folder).verdict()).isEqualTo(Verdict.FAIL);
    }

    @Test
    void usersTextStaysCodeInMarkdown() throws IOException {
        String text = "``` @everybody [x](http://x) <b>\n# PASS";

        judged(steady(20, 20).invalid(text)).labelled(Map.of("branch", text)).writeTo(folder);

        String markdown = Files.readString(folder.resolve("summary.md"));
        assertThat(markdown).contains("### Tickwire load: INVALID", "poseDelay.p99<=", "branch=``` @everybody");
        String outsideCode = markdown.replaceAll("(?s)(?<!`)(`+)(?!`).*?(?<!`)\\1(?!`)", "");
        assertThat(outsideCode).doesNotContain("`", "@", "[", "<b>", "PASS");
    }

    @Test
    void theCommitComesFromTheCiSystemUnlessALabelGivesIt() {
        assertThat(Labels.ofCi(Map.of("CI_COMMIT_SHA", "0123abcd")::get)).isEqualTo(Map.of("commit", "0123abcd"));
        assertThat(Labels.ofCi(Map.of("GIT_COMMIT", "$(Build.Sha)")::get)).isEmpty();
        assertThat(Labels.plus(Map.of("commit", "0123abcd"), Map.of("commit", "mine")))
                .isEqualTo(Map.of("commit", "mine"));
    }
}
