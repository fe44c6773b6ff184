package dev.tickwire.reports.compare;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tickwire.common.Machine;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.capacity.CapacityResult;
import dev.tickwire.reports.capacity.Fleet;
import dev.tickwire.reports.capacity.Setup;
import dev.tickwire.reports.capacity.Step;
import dev.tickwire.reports.load.Measure;
import dev.tickwire.reports.result.Axis;
import dev.tickwire.reports.result.Chart;
import dev.tickwire.reports.result.Figures;
import dev.tickwire.reports.result.Page;
import dev.tickwire.reports.result.StoredResult;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Two capacity searches side by side. An "at least" figure is a lower bound: it can prove a fall from it, but not a fall to it. */
final class CapacitySheet {
    /** One search, with its last passing step at each count. */
    private record Side(
            Verdict verdict,
            int players,
            boolean atLeast,
            String limitedBy,
            Optional<Setup> setup,
            String server,
            String reason,
            NavigableMap<Integer, Step> passing) {

        static Side read(StoredResult stored) {
            JsonNode json = stored.json();
            if (!json.path("players").canConvertToInt() || json.path("players").asInt() < 0) {
                throw stored.damaged("players");
            }
            if (!json.path("atLeast").isBoolean()) {
                throw stored.damaged("atLeast");
            }
            NavigableMap<Integer, Step> passing = new TreeMap<>();
            json.path("steps")
                    .valueStream()
                    .map(step -> stored.bind(step, Step.class))
                    .filter(step -> step.passed() && step.players() > 0)
                    .forEach(step -> passing.put(step.players(), step));
            Optional<Setup> setup = json.optional("setup").map(node -> stored.bind(node, Setup.class));
            String machine = json.optional("hardware")
                    .map(node -> Page.describe(stored.bind(node, Machine.Hardware.class)))
                    .orElse("");
            return new Side(
                    stored.bind(json.path("verdict"), Verdict.class),
                    json.path("players").asInt(),
                    json.path("atLeast").asBoolean(),
                    json.path("limitedBy").asText("unknown"),
                    setup,
                    setup.map(known -> known.server() + "; " + known.serverCores()
                                    + (known.sameMachine() ? "; " + machine : ""))
                            .orElse("unknown"),
                    json.path("reasons").path(0).asText(""),
                    passing);
        }

        Measure inputDelay() {
            return Step.inputDelayOf(passing.values());
        }

        String answer() {
            return (atLeast ? "at least " : "") + Figures.count(players);
        }
    }

    private CapacitySheet() {}

    static Sheet of(StoredResult baseFile, StoredResult newFile, Tolerance tolerance) {
        Side base = Side.read(baseFile);
        Side now = Side.read(newFile);
        Sheet sheet = new Sheet();
        sheet.rule = "Capacity has regressed if it fell by over " + Figures.percent(tolerance.share())
                + ". Costs per player are compared at the highest load at which both passed, since they fall as load rises.";
        sheet.names =
                "The base is " + Ranking.nameOf(baseFile) + ", and the new search is " + Ranking.nameOf(newFile) + ".";
        sheet.verdicts(base.verdict, now.verdict);
        sheet.fact("players", base.answer(), now.answer());
        sheet.fact("limited by", base.limitedBy, now.limitedBy);
        compareLoads(sheet, base.setup, now.setup);
        sheet.circumstance("the server", base.server, now.server);
        if (!base.passing.isEmpty() && !now.passing.isEmpty()) {
            sheet.condition("the delay measured", base.inputDelay(), now.inputDelay());
        }
        if (base.verdict == Verdict.PASS && now.verdict == Verdict.FAIL) {
            sheet.failures.add("The new search failed, and the base passed. " + now.reason);
        }
        rank(sheet, base, now, now.players < base.players * (1 - tolerance.share()));
        sheet.figure("cost of 1,000 players a month", cost(baseFile), cost(newFile), Fleet::money, null);
        atEqualLoad(sheet, base, now);
        charts(sheet, base, now);
        return sheet;
    }

    private static void compareLoads(Sheet sheet, Optional<Setup> base, Optional<Setup> now) {
        boolean recorded = Stream.of(base, now)
                .allMatch(setup -> setup.map(Setup::networks).isPresent());
        Function<Setup, String> load = recorded ? Setup::load : Setup::plainLoad;
        sheet.condition(
                "the load", base.map(load).orElse("unknown"), now.map(load).orElse("unknown"));
        if (!recorded) {
            sheet.warnings.add("A search does not record its game and its networks, so check that they were the same.");
        }
    }

    private static double cost(StoredResult stored) {
        if (!stored.json().at("/fleetPlan/pricePerHour").isNumber()) {
            return Double.NaN;
        }
        CapacityResult search = CapacityResult.read(stored);
        return Fleet.of(search, search.fleetPlan()).map(Fleet::costPerThousand).orElse(Double.NaN);
    }

    private static void rank(Sheet sheet, Side base, Side now, boolean lower) {
        sheet.conclusion =
                now.answer() + " players against " + base.answer() + "; no regression" + (base.atLeast ? " shown" : "");
        if (lower && now.atLeast) {
            sheet.doubts.add("The new search stopped at " + now.answer() + " players, limited by " + now.limitedBy
                    + ", so it cannot show that the server still supports " + Figures.count(base.players) + ".");
            return;
        }
        sheet.figure("players", base.players, now.players, Figures::count, lower ? Verdict.FAIL : Verdict.PASS);
        if (base.atLeast && !lower) {
            sheet.warnings.add("The base supported at least " + Figures.count(base.players)
                    + " players and may have supported more, so a fall from a higher count would not show.");
        }
    }

    private static void atEqualLoad(Sheet sheet, Side base, Side now) {
        for (Step before : base.passing.descendingMap().values()) {
            Step after = now.passing.get(before.players());
            if (after != null) {
                String at = " at " + Figures.count(before.players());
                sheet.figure(
                        "CPU per player" + at,
                        before.cpuMicrosPerPlayer(),
                        after.cpuMicrosPerPlayer(),
                        Figures::micros,
                        null);
                sheet.figure(base.inputDelay() + ".p99" + at, p99(before), p99(after), Figures::millis, null);
                if (Double.isNaN(before.cpuMicrosPerPlayer() + after.cpuMicrosPerPlayer())) {
                    sheet.warnings.add("CPU per player cannot be compared: give both searches --pid or --metrics.");
                }
                return;
            }
        }
        sheet.warnings.add("The searches passed no count in common, so their costs per player cannot be compared.");
    }

    private static void charts(Sheet sheet, Side base, Side now) {
        Axis players = Axis.upTo(
                Stream.concat(base.passing.keySet().stream(), now.passing.keySet().stream())
                        .reduce(5, Math::max),
                Figures::count);
        List<Step> before = List.copyOf(base.passing.values());
        List<Step> after = List.copyOf(now.passing.values());
        sheet.charts.add(new Chart(base.inputDelay() + " p99 against players", players, Figures::millis)
                .line("base", before, Step::players, CapacitySheet::p99)
                .line("new", after, Step::players, CapacitySheet::p99));
        sheet.charts.add(new Chart("The server's CPU per player and second", players, Figures::micros)
                .line("base", before, Step::players, Step::cpuMicrosPerPlayer)
                .line("new", after, Step::players, Step::cpuMicrosPerPlayer));
    }

    private static double p99(Step step) {
        return Figures.orNaN(step.readings().p99());
    }
}
