package dev.tickwire.reports.load;

import static dev.tickwire.reports.Written.NASTY;
import static dev.tickwire.reports.load.Runs.judged;
import static dev.tickwire.reports.load.Runs.steady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tickwire.common.BadInputException;
import dev.tickwire.reports.Written;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoadFilesTest {
    @TempDir
    Path folder;

    @Test
    void writesTheFieldsThatScriptsRead() throws Exception {
        Written files = Written.of(
                judged(steady(50, 40)
                        .violation("CHUNK-3", "", new Tally(2, List.of()))
                        .disconnect("flood", true, new Tally(5, List.of()))
                        .absent(Measure.CHAT, "the dialect has no chat")),
                folder);
        JsonNode json = files.json();

        assertThat(Stream.of(
                                "/format",
                                "/kind",
                                "/verdict",
                                "/players/planned",
                                "/players/joined",
                                "/measures/poseDelay/count",
                                "/violations/CHUNK-3",
                                "/disconnects/flood",
                                "/seed",
                                "/hardware/cores")
                        .map(field -> json.at(field).asText()))
                .containsExactly("1", "load", "fail", "16", "16", "2000", "2", "5", "-7", "2");
        assertThat(json.at("/measures/poseDelay/p99").asDouble()).isCloseTo(50, within(0.05));
        assertThat(json.at("/measures/poseDelay/net/max").asDouble()).isCloseTo(40, within(0.05));
        assertThat(Distribution.decode(json.at("/measures/poseDelay/histogram").asText())
                        .histogram())
                .isEqualTo(Runs.all(50));
        assertThat(json.path("measures").has("chat")).isFalse();
        assertThat(files.html()).contains("chat is absent").doesNotContain("NaN", "Infinity");
        assertThat(files.tests("failure")).isEqualTo(2);
    }

    @Test
    void anInvalidRunIsAnErrorInJUnitAndNeverAFailure() throws Exception {
        Written files = Written.of(judged(steady(900, 900).interrupted()), folder);

        assertThat(files.tests("failure")).isZero();
        assertThat(files.junit().getAttribute("errors")).isEqualTo("3");
    }

    @Test
    void aRunThatMeasuredNothingStillWritesItsFiles() throws Exception {
        LoadResult nothing = judged(
                Runs.empty().times(0, 0, 0).server(new ServerMetrics(List.of())).interrupted());

        assertThat(Written.of(nothing, folder).html())
                .contains("interrupted")
                .doesNotContain("NaN", "<h2>Gates", "<h2>Over time", "<h2>Measures", "<h2>Generator", "<h2>Server");
        assertThat(Files.readString(folder.resolve("result.json"))).doesNotContain("NaN", "Infinity");
        assertThat(LoadResult.read(folder).data()).isEqualTo(nothing.data());
    }

    @Test
    void foreignTextStaysText() throws Exception {
        Tally tally = Tally.one(1, NASTY, NASTY);

        Written.assertStaysText(
                judged(Runs.withGroup(steady(50, 50), NASTY, 0, 500, 500)
                        .violation(NASTY, NASTY, tally)
                        .disconnect(NASTY, false, tally)
                        .failedAction(NASTY, tally)
                        .absent(Measure.CHAT, NASTY)
                        .invalid(NASTY)
                        .note(NASTY)),
                folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAResultThatAnEditorHasSavedAgain(String encoding) throws Exception {
        LoadResult result =
                judged(steady(50, 40, "ping.p50<1s").note("ünï").timeline(Runs.timeline(5, second -> Runs.all(50))));
        Path file = result.writeTo(folder).resolveSibling("result.json");
        String text = "\ufeff"
                + Files.readString(file).replace("\n", "\r\n").replace("\"plan\" : {", "\"later\": [1], \"plan\": {");
        Files.writeString(file, text, Charset.forName(encoding));

        assertThat(LoadResult.read(folder).data()).isEqualTo(result.data());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "(?s).* | '' | not a Tickwire result",
                "(?s).+ | [1] | not a Tickwire result",
                "(?s)\"slices\".* | '' | cut short",
                "\"format\" : 1 | \"format\":2 | has format 2",
                "\"kind\" : \"load\" | \"kind\":\"capacity\" | Name the result of a load run",
                "\"data\" | \"gone\" | is damaged",
                "\"slices\" | \"gone\" | slices' is missing",
                "\"holdFromMs\" | \"gone\" | holdFromMs' is missing",
                "\"startedAt\" : | \"startedAt\":-1,\"x\": | startedAt' is missing or wrong",
                "\"raw\" : \"HIST | \"raw\":\"HISTAAAA | poseDelay.raw' is missing or wrong",
                "\"width\" : 1 | \"width\":0 | timeline' is missing or wrong"
            })
    void refusesADamagedResultInOneLine(String pattern, String replacement, String cause) throws Exception {
        Path file = judged(steady(50, 50)).writeTo(folder).resolveSibling("result.json");
        Files.writeString(file, Files.readString(file).replaceAll(pattern, replacement));

        assertThatThrownBy(() -> LoadResult.read(folder))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(file.toString(), cause)
                .hasMessageNotContaining("\n");
    }

    @Test
    void refusesAResultOverTheSizeLimitUnread() throws Exception {
        try (RandomAccessFile sparse =
                new RandomAccessFile(folder.resolve("result.json").toFile(), "rw")) {
            sparse.setLength((64 << 20) + 1);
        }

        assertThatThrownBy(() -> LoadResult.read(folder)).hasMessageContaining("over the limit of 64 MiB");
    }

    @Test
    void refusesAHistogramThatWouldTakeMegabytes() {
        String fiveDigits =
                Distribution.of(new Histogram(Long.MAX_VALUE / 4, 4)).encode();

        assertThatThrownBy(() -> Distribution.decode(fiveDigits)).hasMessageContaining("damaged");
    }
}
