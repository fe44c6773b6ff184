package dev.tickwire.reports.compare;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tickwire.common.Text;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.result.Chart;
import dev.tickwire.reports.result.Figures;
import dev.tickwire.reports.result.Html;
import dev.tickwire.reports.result.JUnitXml;
import dev.tickwire.reports.result.Json;
import dev.tickwire.reports.result.Page;
import dev.tickwire.reports.result.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a comparison has to show, whatever the kind of its runs. */
final class Sheet {
    /**
     * One figure of both runs; NaN where a run lacks it.
     *
     * @param verdict what the regression gate made of it; null if it is only shown
     * @param isGate whether the row is a gate that the new run missed, and not a figure that rose
     */
    record Row(
            String name,
            double base,
            double now,
            DoubleFunction<String> format,
            @Nullable Verdict verdict,
            boolean isGate) {
        String change() {
            double change = now / base - 1;
            if (change >= 1 && Double.isFinite(change)) {
                return Figures.number(now / base) + " x";
            }
            return Double.isFinite(change) ? String.format(Locale.ROOT, "%+.1f%%", 100 * change) : "";
        }

        String judgement() {
            return verdict == null
                    ? ""
                    : verdict == Verdict.PASS
                            ? "ok"
                            : verdict == Verdict.FAIL ? (isGate ? "MISSED" : "REGRESSED") : "unclear";
        }

        @Override
        public String toString() {
            return name + " went from " + format.apply(base) + " to " + format.apply(now);
        }
    }

    /** Judges the new run's figure against any base's. */
    interface Rule {
        Verdict against(double base, double baseNet);
    }

    /** A figure that the regression gate applies to, whether or not a row shows it. */
    record Gated(String name, double base, double baseNet, double now, DoubleFunction<String> format, Rule rule) {}

    /** Something that describes each run. */
    record Fact(String name, String base, String now) {}

    final List<Row> rows = new ArrayList<>();
    final List<Gated> gated = new ArrayList<>();
    final List<Fact> facts = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();
    final List<String> failures = new ArrayList<>();
    /** Why the figures cannot be compared at all. */
    final List<String> invalidReasons = new ArrayList<>();
    /** Why a comparison that found no regression cannot rule one out. */
    final List<String> doubts = new ArrayList<>();

    final List<Chart> charts = new ArrayList<>();
    String conclusion = "no regression";
    String rule = "";
    /** Which run is which, in a sentence; may be empty. */
    String names = "";

    void figure(String name, double base, double now, DoubleFunction<String> format, @Nullable Verdict verdict) {
        if (!Double.isNaN(base) || !Double.isNaN(now)) {
            rows.add(new Row(name, base, now, format, verdict, false));
        }
    }

    /** Notes a gated figure, and returns its verdict. */
    Verdict judge(Gated figure) {
        gated.add(figure);
        return figure.rule.against(figure.base, figure.baseNet);
    }

    void fact(String name, Object base, Object now) {
        if (!base.toString().isEmpty() || !now.toString().isEmpty()) {
            facts.add(new Fact(name, base.toString(), now.toString()));
        }
    }

    /** Adds a fact that must be the same in both runs for the comparison to have a verdict. */
    void condition(String name, Object base, Object now) {
        difference(name, base, now).ifPresent(text -> invalidReasons.add("Not comparable: " + text));
    }

    /** Adds a fact whose change may explain a change in the figures. */
    void circumstance(String name, Object base, Object now) {
        difference(name, base, now).ifPresent(text -> warnings.add("The runs differ: " + text));
    }

    private Optional<String> difference(String name, Object base, Object now) {
        fact(name, base, now);
        return Optional.of(name + " is " + base + " in the base, and " + now + " in the new run.")
                .filter(unused -> !base.toString().equals(now.toString()));
    }

    void verdicts(Verdict base, Verdict now) {
        fact("verdict", base, now);
        if (base == Verdict.INVALID || now == Verdict.INVALID) {
            invalidReasons.add("The " + (now == Verdict.INVALID ? "new" : "base")
                    + " run is invalid, so its figures say nothing about the server. Repeat it.");
        } else if (base == Verdict.FAIL) {
            warnings.add(now == Verdict.FAIL ? "Both runs failed their own gates." : "The base failed its own gates.");
        }
    }

    Verdict verdict() {
        if (!invalidReasons.isEmpty()) {
            return Verdict.INVALID;
        }
        if (!failures.isEmpty() || rows(Verdict.FAIL).findAny().isPresent()) {
            return Verdict.FAIL;
        }
        return !doubts.isEmpty() || rows(Verdict.INVALID).findAny().isPresent() ? Verdict.INVALID : Verdict.PASS;
    }

    String summary(String baseHeading, String newHeading) {
        int width = rows.stream().mapToInt(row -> row.name().length()).reduce(28, Math::max);
        String form = "  %-" + width + "s %11s %11s %9s  %s";
        List<String> lines = new ArrayList<>(List.of(String.format(form, "", baseHeading, newHeading, "change", "")));
        rows.forEach(row -> lines.add(String.format(
                form,
                row.name(),
                row.format().apply(row.base()),
                row.format().apply(row.now()),
                row.change(),
                judgement(row))));
        lines.add("");
        warnings.forEach(warning -> lines.add("Warning: " + warning));
        lines.add(verdict().name() + ": " + headline());
        reasons().forEach(reason -> lines.add("  " + reason));
        return lines.stream().map(line -> Text.line(line.stripTrailing())).collect(Collectors.joining("\n"));
    }

    private Stream<Row> rows(Verdict verdict) {
        return rows.stream().filter(row -> row.verdict() == verdict);
    }

    /** Runs that cannot be compared have no row that is "ok". */
    private String judgement(Row row) {
        return invalidReasons.isEmpty() ? row.judgement() : "";
    }

    String headline() {
        return switch (verdict()) {
            case PASS -> conclusion;
            case FAIL ->
                rows(Verdict.FAIL).allMatch(Row::isGate)
                        ? "the new run failed where the base did not"
                        : "the new run has regressed";
            case INVALID -> "these runs give no verdict";
        };
    }

    private List<String> reasons() {
        List<String> reasons = new ArrayList<>(invalidReasons);
        if (reasons.isEmpty()) {
            rows(Verdict.FAIL).filter(row -> !row.isGate()).forEach(row -> reasons.add(row + "."));
            reasons.addAll(failures);
            rows(Verdict.INVALID).forEach(row -> reasons.add(row + ", which the generator's own lateness explains."));
            reasons.addAll(doubts);
        }
        return reasons;
    }

    private List<String> remarks() {
        return Stream.concat(reasons().stream(), warnings.stream()).toList();
    }

    ObjectNode addTo(ObjectNode root) {
        root.set("reasons", Json.tree(reasons()));
        root.set("warnings", Json.tree(warnings));
        ObjectNode figures = root.putObject("figures");
        for (Row row : rows) {
            ObjectNode figure = figures.putObject(row.name());
            Json.putKnown(figure, "base", row.base());
            Json.putKnown(figure, "new", row.now());
            figure.put("verdict", invalidReasons.isEmpty() ? Objects.toString(row.verdict(), null) : null);
        }
        return root;
    }

    JUnitXml junit(String suite) {
        JUnitXml xml = new JUnitXml(suite, 0);
        for (Row row : rows) {
            if (row.verdict() != null && invalidReasons.isEmpty()) {
                xml.add(row.name(), JUnitXml.Ending.of(row.verdict()), row.toString());
            }
        }
        return xml.add("no regression", JUnitXml.Ending.of(verdict()), String.join(" ", remarks()));
    }

    Page page(String kind) {
        return new Page(kind, verdict(), headline(), reasons()).warnings(warnings);
    }

    Html table(String baseHeading, String newHeading) {
        Table figures = new Table("Figure", "#" + baseHeading, "#" + newHeading, "#Change", "");
        rows.forEach(row -> figures.row(
                Html.of("code", row.name()),
                row.format().apply(row.base()),
                row.format().apply(row.now()),
                row.change(),
                judgement(row).isEmpty() ? "" : Html.badge(String.valueOf(row.verdict()), judgement(row))));
        return figures.html();
    }
}
