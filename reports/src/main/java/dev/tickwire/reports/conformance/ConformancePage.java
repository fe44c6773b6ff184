package dev.tickwire.reports.conformance;

import dev.tickwire.common.Text;
import dev.tickwire.reports.result.Figures;
import dev.tickwire.reports.result.Html;
import dev.tickwire.reports.result.Page;
import dev.tickwire.reports.result.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A conformance run's {@code index.html}: what went wrong, then a matrix of rules by wires. */
record ConformancePage(ConformanceResult result) {
    private static final int MOST_OPEN = 3;
    private static final List<CaseVerdict> GRAVEST_FIRST =
            List.of(CaseVerdict.FAIL, CaseVerdict.ERROR, CaseVerdict.WARN, CaseVerdict.PASS, CaseVerdict.SKIP);

    Page page() {
        Page page = new Page(
                "conformance · " + result.suite(),
                result.verdict(),
                result.subject(),
                ConformanceSummary.reasons(result));
        if (result.cases().isEmpty()) {
            return page.about(result.run(), Map.of());
        }
        page.tile("Passed", count(CaseVerdict.PASS), "of " + ConformanceSummary.total(result))
                .tile("Failed", count(CaseVerdict.FAIL), "broke a MUST")
                .tile(
                        "Excused",
                        result.excused() == 0 ? Figures.ABSENT : Figures.count(result.excused()),
                        "failed, but listed as known")
                .tile("Warned", count(CaseVerdict.WARN), "broke a SHOULD")
                .tile("Skipped", count(CaseVerdict.SKIP), "not tested")
                .tile("Errors", count(CaseVerdict.ERROR), "the harness was at fault");
        List<List<CaseResult>> problems = ConformanceSummary.problems(result);
        page.section(
                "What went wrong",
                "In a trace, → goes to the peer under test, and ← comes from it.",
                IntStream.range(0, problems.size())
                        .mapToObj(i -> IntStream.range(0, problems.get(i).size())
                                .mapToObj(wire -> problem(problems.get(i).get(wire), i < MOST_OPEN && wire == 0))));
        page.section(
                "Rules by wire",
                "A cell counts a rule's cases on one wire. A case that failed counts only for the rule that it broke. Open a rule for its text and cases.",
                matrix());
        page.section(
                "Not tested", "The verdict says nothing about these.", Html.list(ConformanceSummary.notTested(result)));
        return page.about(result.run(), Map.of("Took", Figures.number(result.durationMs() / 1000.0) + " s"));
    }

    private String count(CaseVerdict verdict) {
        return Figures.count(result.count(verdict));
    }

    private Html problem(CaseResult each, boolean open) {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("Case", each.title().equals(each.reason()) ? "" : each.title());
        each.rules()
                .forEach(rule -> facts.put(rule, Html.rule(result.ruleTexts().getOrDefault(rule, ""))));
        facts.put("Rerun", each.rerun().isEmpty() ? "" : Html.of("code", each.rerun()));
        return Html.with(
                "details.case",
                open ? Map.of("id", anchor(each), "open", "") : Map.of("id", anchor(each)),
                Html.of(
                        "summary",
                        badge(each),
                        " ",
                        Html.of("code", each.id()),
                        Html.of("small", " " + each.wire() + " "),
                        each.reason()),
                each.expected().isEmpty() && each.actual().isEmpty()
                        ? ""
                        : Html.of("div.pair", labelled("Expected", each.expected()), labelled("Actual", each.actual())),
                Html.facts(facts),
                each.trace().isEmpty() ? "" : TraceLine.table(each.trace()),
                each.log().isBlank() ? "" : labelled("Log", each.log()));
    }

    private static Html labelled(String label, String text) {
        return Html.of("div", Html.of("small", label), Html.of("pre", text));
    }

    private Html matrix() {
        List<String> wires =
                result.cases().stream().map(CaseResult::wire).distinct().toList();
        Map<String, List<CaseResult>> byRule = new LinkedHashMap<>();
        result.ruleTexts().keySet().forEach(rule -> byRule.put(rule, new ArrayList<>()));
        for (CaseResult each : result.cases()) {
            each.rules()
                    .forEach(rule -> byRule.computeIfAbsent(rule, unlisted -> new ArrayList<>())
                            .add(each));
        }
        Table table = new Table(Stream.concat(Stream.of("Rule"), wires.stream().map(wire -> "#" + wire))
                .toList());
        byRule.forEach((rule, cases) -> table.row(Stream.concat(
                        Stream.of(rule(rule, cases)),
                        wires.stream()
                                .map(wire -> cell(cases.stream()
                                        .filter(each -> each.wire().equals(wire))
                                        .toList())))
                .toArray()));
        return table.html();
    }

    private Html rule(String rule, List<CaseResult> cases) {
        String text = result.ruleTexts().getOrDefault(rule, "");
        Map<String, List<CaseResult>> byId =
                cases.stream().collect(Collectors.groupingBy(CaseResult::id, LinkedHashMap::new, Collectors.toList()));
        return Html.of(
                "details",
                Html.of(
                        "summary",
                        Html.of("code", rule),
                        " ",
                        Html.of("small", Text.cut(text.replaceAll("[`*]", "").replaceAll("\\s+", " "), 100))),
                Html.rule(text),
                Html.list(byId.values().stream()
                        .map(alike -> List.of(
                                badge(gravest(alike)),
                                " ",
                                Html.of("code", alike.get(0).id()),
                                " " + alike.get(0).title()))
                        .toList()));
    }

    /** Counts each ending on its own, the gravest first, so that the counts add up to the rule's cases. */
    private static Html cell(List<CaseResult> cases) {
        if (cases.isEmpty()) {
            return Html.of("small", "–");
        }
        Map<Integer, List<CaseResult>> byRank =
                cases.stream().collect(Collectors.groupingBy(ConformancePage::rank, TreeMap::new, Collectors.toList()));
        return Html.of("span.counts", byRank.values().stream().map(alike -> List.of(countBadge(alike), " ")));
    }

    private static Html countBadge(List<CaseResult> alike) {
        CaseResult first = alike.get(0);
        String ending = first.excused()
                ? "excused"
                : switch (first.verdict()) {
                    case PASS -> "passed";
                    case FAIL -> "failed";
                    case WARN -> "warned";
                    case SKIP -> "skipped";
                    case ERROR -> "erred";
                };
        Html badge = Html.badge(first.excused() ? CaseVerdict.WARN : first.verdict(), alike.size() + " " + ending);
        boolean explained = first.verdict() != CaseVerdict.PASS && first.verdict() != CaseVerdict.SKIP;
        return explained ? Html.with("a", Map.of("href", "#" + anchor(first)), badge) : badge;
    }

    private static CaseResult gravest(List<CaseResult> cases) {
        return Collections.min(cases, Comparator.comparingInt(ConformancePage::rank));
    }

    /** The gravest is the lowest. An excused failure comes just before a warning. */
    private static int rank(CaseResult each) {
        return each.excused()
                ? 2 * GRAVEST_FIRST.indexOf(CaseVerdict.WARN) - 1
                : 2 * GRAVEST_FIRST.indexOf(each.verdict());
    }

    private static Html badge(CaseResult each) {
        return each.excused()
                ? Html.badge(CaseVerdict.WARN, "excused")
                : Html.badge(each.verdict(), each.verdict().toString());
    }

    private static String anchor(CaseResult each) {
        return (each.id() + "-" + each.wire()).replaceAll("[^\\w-]", "-");
    }
}
