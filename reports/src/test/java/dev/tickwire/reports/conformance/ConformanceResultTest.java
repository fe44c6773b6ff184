package dev.tickwire.reports.conformance;

import static dev.tickwire.reports.Written.NASTY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.Written;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConformanceResultTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "PASS SKIP WARN, PASS",
        "PASS FAIL, FAIL",
        "FAIL ERROR, FAIL",
        "PASS ERROR, INVALID",
        "SKIP SKIP, INVALID",
        "'', INVALID"
    })
    void theVerdictFollowsFromTheCases(String cases, Verdict expected) {
        List<CaseResult> results = Pattern.compile("\\w+")
                .matcher(cases)
                .results()
                .map(word -> ended(CaseVerdict.valueOf(word.group())))
                .toList();

        assertThat(run(results, List.of(), List.of()).verdict()).isEqualTo(expected);
    }

    @Test
    void aKnownFailureIsExcusedButAStaleEntryOrAnInterruptionIsNot() throws Exception {
        List<CaseResult> cases =
                List.of(ended(CaseVerdict.PASS), ended(CaseVerdict.FAIL).asKnownFailing());

        assertThat(run(cases, List.of(), List.of()).verdict()).isEqualTo(Verdict.PASS);
        assertThat(Written.of(run(cases, List.of(), List.of()), folder).tests("failure"))
                .isZero();
        assertThat(Written.of(run(cases, List.of("stale"), List.of()), folder).tests("failure"))
                .isOne();
        assertThat(Written.of(run(cases, List.of(), List.of("interrupted")), folder)
                        .tests("error"))
                .isOne();
    }

    @Test
    void aFailureShowsItsRuleItsEvidenceAndHowToRerunIt() throws Exception {
        TraceLine line = new TraceLine(1.5, "ana", TraceLine.Direction.RECEIVED, "chunk 0,0", "15 00 00");
        ConformanceResult result = run(
                List.of(
                        ended(CaseVerdict.FAIL)
                                .withEvidence("silence", "a chunk", List.of(line), "", "tickwire --only x"),
                        ended(CaseVerdict.SKIP)),
                List.of(),
                List.of());
        Written files = Written.of(result, folder);

        assertThat(List.of(result.summary(), files.html(), files.junit().getTextContent()))
                .allSatisfy(text -> assertThat(text)
                        .contains("not sent again", "silence", "a chunk", "15 00 00", "tickwire --only x"));
        assertThat(result.summary()).contains("Not tested:\n  1 test: because (CHUNK-3)");
        assertThat(Stream.of(
                                "/kind",
                                "/verdict",
                                "/cases/0/id",
                                "/cases/0/rules/0",
                                "/cases/0/wire",
                                "/cases/0/verdict")
                        .map(field -> files.json().at(field).asText()))
                .containsExactly("conformance", "fail", "chunks/dedup", "CHUNK-3", "tcp", "fail");
    }

    @Test
    void anExcusedFailureIsCountedApartEverywhere() throws Exception {
        ConformanceResult result =
                run(List.of(ended(CaseVerdict.PASS), ended(CaseVerdict.FAIL).asKnownFailing()), List.of(), List.of());
        Written files = Written.of(result, folder);

        assertThat(result.summary()).contains("1 passed, 0 failed, 1 excused", "excuses 1 failure");
        assertThat(files.html()).contains("Failed</span><b>0<", "Excused</span><b>1<", ">1 excused<", ">1 passed<");
        assertThat(files.json().at("/counts/fail").asInt()).isZero();
        assertThat(files.json().at("/counts/excused").asInt()).isOne();
    }

    @Test
    void aRuleIsCalledBrokenOnlyIfItWasSeenToBe() throws Exception {
        List<CaseResult> cases = Stream.of("A-1", "A-1 B-1", "C-1 D-1")
                .map(rules ->
                        CaseResult.of(rules, "title", List.of(rules.split(" ", -1)), "tcp", CaseVerdict.FAIL, 1, ""))
                .toList();

        assertThat(run(cases, List.of(), List.of()).summary())
                .contains("Broken: A-1, C-1 or D-1.", "(3 tests: 3 cases on 1 wire)");
    }

    @Test
    void aCellSaysWhatItCounts() throws Exception {
        List<CaseResult> cases = Stream.of(CaseVerdict.PASS, CaseVerdict.PASS, CaseVerdict.FAIL)
                .map(ConformanceResultTest::ended)
                .toList();

        assertThat(Written.of(run(cases, List.of(), List.of()), folder).html()).contains(">1 failed<", ">2 passed<");
    }

    @Test
    void foreignTextStaysText() throws Exception {
        CaseResult nasty = CaseResult.of(NASTY, NASTY, List.of(NASTY), NASTY, CaseVerdict.FAIL, 1, NASTY)
                .withEvidence(
                        NASTY,
                        NASTY,
                        List.of(new TraceLine(0, NASTY, TraceLine.Direction.SENT, NASTY, NASTY)),
                        NASTY,
                        NASTY);

        Written.assertStaysText(
                new ConformanceResult(
                        Written.RUN,
                        "client",
                        NASTY,
                        1,
                        List.of(nasty),
                        Map.of(NASTY, NASTY),
                        List.of(NASTY),
                        List.of(NASTY),
                        List.of()),
                folder);
    }

    private static CaseResult ended(CaseVerdict verdict) {
        return CaseResult.of("chunks/dedup", "a chunk comes once", List.of("CHUNK-3"), "tcp", verdict, 5, "because");
    }

    private static ConformanceResult run(List<CaseResult> cases, List<String> failures, List<String> invalidReasons) {
        return new ConformanceResult(
                Written.RUN,
                "server",
                "tcp://a:1",
                1000,
                cases,
                Map.of("CHUNK-3", "A chunk is not sent again."),
                List.of(),
                failures,
                invalidReasons);
    }
}
