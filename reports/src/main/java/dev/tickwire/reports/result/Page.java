package dev.tickwire.reports.result;

import dev.tickwire.common.Machine;
import dev.tickwire.reports.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A report: one HTML file with no script, which loads nothing, and so opens offline and inside a CI system. */
public final class Page {
    /** More would push the figures off the first screen. */
    private static final int MOST_OPEN_REASONS = 6;

    private final String title;
    private final Verdict verdict;
    private final List<Html> banner = new ArrayList<>();
    private final List<Html> tiles = new ArrayList<>();
    private final List<Html> links = new ArrayList<>();
    private final List<Html> sections = new ArrayList<>();

    /**
     * Starts a page with its verdict.
     *
     * @param kind what sort of report it is
     * @param reasons why the verdict is what it is
     */
    public Page(String kind, Verdict verdict, String headline, List<String> reasons) {
        title = verdict.name() + " · " + kind + " · " + headline;
        this.verdict = verdict;
        banner.add(Html.of("p.kind", "Tickwire · " + kind));
        banner.add(Html.of("h1", Html.of("strong", verdict.name()), " ", headline));
        int open = reasons.size() > MOST_OPEN_REASONS + 1 ? MOST_OPEN_REASONS : reasons.size();
        banner.add(Html.list(reasons.subList(0, open)));
        List<String> rest = reasons.subList(open, reasons.size());
        if (!rest.isEmpty()) {
            banner.add(Html.of("details", Html.of("summary", rest.size() + " more"), Html.list(rest)));
        }
    }

    /** Adds lines below the reasons, which stay in sight however many of those there are. */
    public Page warnings(List<String> warnings) {
        banner.add(Html.list(warnings));
        return this;
    }

    /** Adds a headline figure, unless it was not measured. */
    public Page tile(String label, String figure, String remark) {
        if (!figure.equals(Figures.ABSENT)) {
            tiles.add(Html.of("div", Html.of("span", label), Html.of("b", figure), Html.of("small", remark)));
        }
        return this;
    }

    /** Adds a section, with a sentence or two on how to read it, unless it has nothing to show. */
    public Page section(String heading, String guide, Object... content) {
        Html body = Html.join(content);
        if (body.toString().isEmpty()) {
            return this;
        }
        String id = heading.toLowerCase(Locale.ROOT).replace(' ', '-');
        links.add(Html.with("a", Map.of("href", "#" + id), heading));
        sections.add(Html.with(
                "section",
                Map.of("id", id),
                Html.of("h2", heading),
                guide.isEmpty() ? "" : Html.of("p.guide", guide),
                body));
        return this;
    }

    /** Adds the closing section, which says what was run, and on what. */
    public Page about(RunInfo run, Map<String, ?> particulars, Object... more) {
        Map<String, Object> facts = new LinkedHashMap<>(particulars);
        run.labels().forEach((key, value) -> facts.put("Label " + key, value));
        facts.put("Command", Html.of("code", run.command()));
        facts.put("Started", run.time());
        facts.put("Seed", run.seed());
        facts.put("Machine", describe(run.hardware()));
        facts.put("Container limits", describe(run.container()));
        facts.put(
                "Java",
                run.jvm().name() + " " + run.jvm().version() + ", heap up to "
                        + Figures.bytes((double) run.jvm().maxHeapBytes()));
        facts.put("Tickwire", run.version());
        return section("About this run", "", Html.facts(facts), Arrays.asList(more));
    }

    public static String describe(Machine.Hardware hardware) {
        return hardware.cpu() + ", " + Figures.cores(hardware.cores()) + ", "
                + Figures.bytes((double) hardware.memoryBytes()) + ", " + hardware.os();
    }

    private static String describe(Machine.Container limits) {
        String known = Stream.of(
                        Figures.cores(Figures.orNaN(limits.cpus())), Figures.bytes(Figures.orNaN(limits.memoryBytes())))
                .filter(limit -> !limit.equals(Figures.ABSENT))
                .collect(Collectors.joining(", "));
        return known.isEmpty() ? "none" : known;
    }

    @Override
    public String toString() {
        Html body = Html.of(
                "main",
                Html.of("header." + verdict, banner),
                Html.of("div.tiles", tiles),
                Html.of("nav", links),
                sections);
        return """
                <!doctype html>
                <html lang="en"><head><meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                %s
                <style>%s</style></head>
                <body>%s</body></html>
                """.formatted(Html.of("title", title), styles(), body);
    }

    private static String styles() {
        try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream("report.css"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException("Tickwire's jar cannot be read. Build or download it again.", e);
        }
    }
}
