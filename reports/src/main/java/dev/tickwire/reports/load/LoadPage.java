package dev.tickwire.reports.load;

import dev.tickwire.common.Durations;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.result.Figures;
import dev.tickwire.reports.result.Html;
import dev.tickwire.reports.result.Page;
import dev.tickwire.reports.result.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A load run's {@code index.html}. */
final class LoadPage {
    private static final int MOST_OF_THE_WORST = 5;

    private final LoadResult result;
    private final LoadData data;
    private final Totals totals;
    private final LoadCharts charts;
    private final Page page;

    private LoadPage(LoadResult result) {
        this.result = result;
        data = result.data();
        totals = result.totals();
        charts = new LoadCharts(result);
        List<String> reasons = Stream.concat(
                        Stream.of(data.endedEarly()).filter(why -> !why.isEmpty()), result.reasons().stream())
                .toList();
        boolean hadNothingToDo = reasons.isEmpty() && data.isEmptyShard();
        page = new Page(
                "load test",
                result.verdict(),
                LoadSummary.headline(result),
                hadNothingToDo ? List.of(LoadSummary.EMPTY_SHARD) : reasons);
    }

    static Page of(LoadResult result) {
        LoadPage load = new LoadPage(result);
        if (!load.neverStarted()) {
            load.tiles();
            load.gates();
        }
        load.events();
        FailedBots.addTo(load.page, load.data);
        load.overTime();
        load.measures();
        load.split("Group", load.totals.splitBy(Slice::group));
        load.split("Server", load.totals.splitBy(Slice::server));
        load.server();
        load.generator();
        load.about();
        return load.page;
    }

    /** Such a run has met no gate and missed none. */
    private boolean neverStarted() {
        return result.verdict() == Verdict.INVALID
                && totals.joined() == 0
                && data.timeline().intervals().isEmpty();
    }

    private void tiles() {
        double[] delay = totals.delay(data.inputDelay()).raw().percentiles(50, 99, 100);
        Smoothness time = totals.smoothness();
        page.tile(
                        "Players joined",
                        Figures.count(totals.joined()),
                        "of " + Figures.count(totals.planned()) + " planned")
                .tile(data.inputDelay() + " p50", Figures.millis(delay[0]), "from input to effect")
                .tile(data.inputDelay() + " p99", Figures.millis(delay[1]), "max " + Figures.millis(delay[2]))
                .tile(
                        "Frozen",
                        Figures.percent(time.share(time.frozenMs())),
                        Figures.percent(time.share(time.interpolatingMs())) + " interpolating")
                .tile("Dropped", Figures.count(Statistic.Total.DROPPED.count(totals)), "unintended disconnects")
                .tile("Violations", Figures.count(Statistic.Total.VIOLATIONS.count(totals)), "of protocol rules");
    }

    private void gates() {
        Table table = new Table("", "Gate", "#Measured", "", "Missed during");
        for (GateResult gate : result.gates()) {
            table.row(
                    Html.badge(result.shownVerdict(gate), LoadSummary.word(gate)),
                    List.of(Html.of("code", gate.gate()), gate.explicit() ? "" : Html.of("small", " default")),
                    gate.measured(),
                    gate.remark(),
                    gate.during());
        }
        page.section(
                "Gates",
                "A default gate on " + data.inputDelay() + " allows " + Figures.number(data.inputDelayLimitMs())
                        + " ms, plus the idle round trip and any simulated network. A gate that is met only"
                        + " once the generator's own lateness is taken off is unclear, and makes the run invalid.",
                table.html());
    }

    private void overTime() {
        if (totals.joined() > 0) {
            page.section(
                    "Over time",
                    "From the start of the ramp; the shaded hold is what the gates judge. A delay is drawn where it ended, so a stall shows as a gap and then a peak.",
                    charts.overTime());
        }
    }

    private void events() {
        Table violations = new Table("Rule", "#Times", "First examples");
        data.violations()
                .forEach((rule, tally) -> violations.row(
                        Html.of("code", rule),
                        Figures.count(tally.count()),
                        List.of(examples(tally), Html.rule(data.ruleTexts().getOrDefault(rule, "")))));
        page.section(
                "Violations",
                "Every bot checks what it receives against the protocol. Any violation fails the run.",
                violations.html());

        Table disconnects = new Table("Code", "", "#Times", "First examples");
        data.drops().forEach((code, tally) -> {
            boolean allowed = tally.allowed() == tally.count();
            disconnect(
                    disconnects, code, allowed ? Verdict.PASS : Verdict.FAIL, allowed ? "allowed" : "dropped", tally);
        });
        data.intendedDisconnects()
                .forEach((code, tally) -> disconnect(disconnects, code, Verdict.PASS, "intended", tally));
        page.section(
                "Disconnects",
                "A drop is allowed only in a group that reconnects, and its bot must then come back.",
                disconnects.html());

        Table failed = new Table("Action or check", "#Times", "First examples");
        data.failedActions().forEach((name, tally) -> failed.row(name, Figures.count(tally.count()), examples(tally)));
        page.section("Failed actions", "Steps of the scenario that did not get what they waited for.", failed.html());
    }

    private static void disconnect(Table table, String code, Verdict verdict, String label, Tally tally) {
        table.row(Html.of("code", code), Html.badge(verdict, label), Figures.count(tally.count()), examples(tally));
    }

    private static Html examples(Tally tally) {
        return Html.of(
                "ul.examples",
                tally.examples().stream()
                        .map(each -> Html.of(
                                "li",
                                Html.of("small", Figures.clock(each.atMs() / 1000.0) + " " + each.whoAndWhere() + " "),
                                each.text())));
    }

    private void measures() {
        Table table = new Table("Measure", "#Samples", "#p50", "#p90", "#p99", "#p99.9", "#max", "#p99, net");
        totals.delays().forEach((measure, delay) -> {
            List<Object> cells = new ArrayList<>();
            cells.add(List.of(Html.of("code", measure), Html.of("p.rule", measure.meaning())));
            cells.add(Figures.count(delay.raw().count()));
            Arrays.stream(delay.raw().percentiles(50, 90, 99, 99.9, 100)).forEach(ms -> cells.add(Figures.millis(ms)));
            cells.add(Figures.millis(delay.net().percentile(99)));
            table.row(cells.toArray());
        });
        Table counts = new Table("Counter", "#Count");
        result.counts().forEach((name, count) -> counts.row(Html.of("code", name), Figures.count(count)));
        List<String> absent = new ArrayList<>();
        if (totals.joined() > 0) {
            totals.absent().forEach((measure, why) -> absent.add(measure + " is absent: " + why));
        }
        Table worst = new Table(data.inputDelay() + " at its worst", "#Samples", "#p50", "#p99", "#max");
        totals.worstWindow()
                .ifPresent(window -> worst.row(
                        window.poseDelay().row("The " + window.seconds() + " s from " + Figures.clock(window.from()))));
        totals.worstRooms().stream()
                .limit(MOST_OF_THE_WORST)
                .forEach(room -> worst.row(room.poseDelay().row("Room " + room.room())));
        totals.worstPlayers().stream()
                .limit(MOST_OF_THE_WORST)
                .forEach(player -> worst.row(player.delay().row("Player " + player.name())));
        page.section(
                "Measures",
                "Net figures leave out the generator's own lateness in sending and in reading.",
                table.html(),
                counts.html(),
                Html.list(absent),
                charts.distributions(),
                worst.html());
    }

    private void split(String by, Map<String, Totals> parts) {
        if (parts.size() < 2 || totals.joined() == 0) {
            return;
        }
        Set<Measure> measures = totals.measures();
        List<String> headings =
                new ArrayList<>(List.of(by, "#Joined", "#Allowance", "#Frozen", "#" + data.inputDelay() + " p50"));
        measures.forEach(measure -> headings.add("#" + measure + " p99"));
        Table table = new Table(headings);
        parts.forEach((name, part) -> {
            List<Object> cells = new ArrayList<>(List.of(
                    List.of(name, Html.of("p.rule", part.splitBy(Slice::group).size() == 1 ? networks(part) : "")),
                    Figures.count(part.joined()) + " of " + Figures.count(part.planned()),
                    Figures.millis(part.slices().stream()
                            .mapToDouble(Slice::allowanceMs)
                            .max()
                            .orElseThrow()),
                    Figures.percent(part.smoothness().share(part.smoothness().frozenMs())),
                    Figures.millis(part.delay(data.inputDelay()).raw().percentile(50))));
            measures.forEach(measure ->
                    cells.add(Figures.millis(part.delay(measure).raw().percentile(99))));
            table.row(cells.toArray());
        });
        page.section(
                "By " + by.toLowerCase(Locale.ROOT),
                "The allowance is the idle round trip, plus simulated delay and jitter.",
                table.html(),
                charts.overTime(by.toLowerCase(Locale.ROOT), parts));
    }

    private static String networks(Totals part) {
        return part.slices().stream().map(Slice::describeNetwork).distinct().collect(Collectors.joining("; "));
    }

    private void server() {
        ServerMetrics metrics = data.server();
        if (metrics != null && !metrics.samples().isEmpty()) {
            ServerUsage usage = result.serverUsage();
            Table table = new Table(
                    "#CPU",
                    "#Allowed",
                    "#CPU per player and second",
                    "#Collecting garbage",
                    "#Resident, at most",
                    "#A room's tick");
            table.row(
                    Figures.cores(usage.cores()),
                    Figures.cores(usage.coresAllowed()),
                    Figures.micros(result.serverMicrosPerPlayer()),
                    Figures.percent(usage.gc()),
                    Figures.bytes(usage.residentBytes()),
                    Figures.millis(usage.tickMs()));
            List<ServerMetrics> each = metrics.each();
            boolean several = each.size() > 1;
            page.section(
                    "Server",
                    several
                            ? "The table adds up all servers over the hold. They are numbered in the order in which their metrics were given."
                            : "What was read of the server. The table is of the hold.",
                    table.html(),
                    IntStream.range(0, each.size())
                            .mapToObj(i -> List.of(
                                    several ? Html.of("h3", "Server " + (i + 1)) : Html.NONE,
                                    charts.server(each.get(i)))));
        }
    }

    private void generator() {
        GeneratorHealth health = data.generator();
        if (data.holdMs() == 0 && health.lateness().count() == 0 && health.socketErrors() == 0) {
            return;
        }
        Table table = new Table(
                "#Load offered",
                "#Lateness p99",
                "#Lateness max",
                "#CPU",
                "#Allowed",
                "#Collecting garbage",
                "#Socket errors");
        table.row(
                Figures.percent((double) health.offeredInputs() / health.plannedInputs()),
                Figures.millis(health.lateness().percentile(99)),
                Figures.millis(health.lateness().percentile(100)),
                Figures.cores((double) health.cpuMs() / data.holdMs()),
                Figures.cores(health.cores()),
                Figures.percent((double) health.gcMs() / data.holdMs()),
                Figures.count(health.socketErrors()));
        page.section(
                "Generator",
                "A generator that cannot keep up measures itself. If it offers under 99% of the planned load through its own fault, the run is invalid.",
                table.html(),
                charts.generator());
    }

    private void about() {
        PlanFacts plan = data.plan();
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put(
                "Plan",
                Figures.count(plan.players(), "player") + " in rooms of up to " + plan.roomSize() + "; ramp "
                        + duration(plan.rampMs()) + ", warm-up " + duration(plan.warmupMs()) + ", hold "
                        + duration(plan.holdMs()));
        facts.put("Target", plan.urls().isEmpty() ? "an embedded reference server" : String.join(", ", plan.urls()));
        facts.put(
                "Protocol",
                plan.dialect() + (plan.wires().isEmpty() ? "" : " over " + String.join(", ", plan.wires())));
        if (totals.joined() > 0 && !totals.runHasSeveral(Slice::group)) {
            facts.put("Simulated network", networks(totals));
        }
        page.about(data.run(), facts, Html.list(data.notes()));
    }

    private static String duration(long ms) {
        return Durations.format(Duration.ofMillis(ms));
    }
}
