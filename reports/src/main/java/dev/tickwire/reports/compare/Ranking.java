package dev.tickwire.reports.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tickwire.common.Text;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.capacity.CapacityResult;
import dev.tickwire.reports.capacity.Finding;
import dev.tickwire.reports.capacity.Fleet;
import dev.tickwire.reports.capacity.FleetPlan;
import dev.tickwire.reports.result.Figures;
import dev.tickwire.reports.result.JUnitXml;
import dev.tickwire.reports.result.Json;
import dev.tickwire.reports.result.Labels;
import dev.tickwire.reports.result.Page;
import dev.tickwire.reports.result.Result;
import dev.tickwire.reports.result.ResultFiles;
import dev.tickwire.reports.result.RunInfo;
import dev.tickwire.reports.result.StoredResult;
import dev.tickwire.reports.result.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Capacity searches of different machines, the cheapest for 1,000 players first. Without prices, the largest is first. */
public final class Ranking implements Result {
    /** {@code cost} is NaN without a price or an answer. */
    private record Entry(String name, Path result, CapacityResult search, double cost) {
        double perMachine() {
            return search.hasAnswer()
                    ? (double) search.finding().players() / search.setup().machineCount()
                    : 0;
        }

        List<String> cells() {
            boolean atLeast = search.finding().atLeast();
            return List.of(
                    name,
                    search.hasAnswer() ? (atLeast ? "at least " : "") + Figures.count(perMachine()) : "no answer",
                    search.finding().limit().bottleneck().toString(),
                    Optional.ofNullable(search.fleetPlan().pricePerHour())
                            .map(Figures::plain)
                            .orElse(Figures.ABSENT),
                    (atLeast && Double.isFinite(cost) ? "at most " : "") + Fleet.money(cost));
        }
    }

    private static final List<String> HEADINGS =
            List.of("Search", "#Players a machine", "#Limited by", "#Price an hour", "#1,000 players a month");

    private final RunInfo run;
    private final List<Entry> entries = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    /** The first search's headroom and average load count for all, so that the costs can be compared. */
    private final FleetPlan common;

    private final boolean withEgress;

    private Ranking(List<StoredResult> results, RunInfo run) {
        this.run = run;
        List<CapacityResult> searches =
                results.stream().map(CapacityResult::read).toList();
        common = searches.get(0).fleetPlan();
        List<FleetPlan> priced = searches.stream()
                .map(CapacityResult::fleetPlan)
                .filter(plan -> plan.pricePerHour() != null)
                .toList();
        withEgress = !priced.isEmpty() && priced.stream().allMatch(plan -> plan.pricePerGb() != null);
        if (!withEgress && priced.stream().anyMatch(plan -> plan.pricePerGb() != null)) {
            warnings.add("Only some searches have a --price-per-gb, so egress is left out for all.");
        }
        List<String> names = results.stream().map(Ranking::nameOf).toList();
        for (int at = 0; at < results.size(); at++) {
            Path file = results.get(at).file();
            String name = names.get(at) + (Collections.frequency(names, names.get(at)) > 1 ? " (" + file + ")" : "");
            entries.add(new Entry(name, file, searches.get(at), cost(searches.get(at))));
        }
        entries.forEach(entry -> check(entry, entries.get(0), !priced.isEmpty()));
        entries.sort(Comparator.comparingDouble(Entry::cost).thenComparingDouble(entry -> -entry.perMachine()));
    }

    /**
     * Ranks three or more results, or two searches whose machines have different prices. Any other two are a base and a
     * new run, and give nothing.
     *
     * @throws BadInputException if one that must be ranked is not a capacity search
     */
    public static Optional<Ranking> of(List<Path> paths, RunInfo run) {
        List<StoredResult> results = paths.stream().map(StoredResult::read).toList();
        long prices = results.stream()
                .map(result -> result.json().at("/fleetPlan/pricePerHour"))
                .filter(JsonNode::isNumber)
                .map(JsonNode::asDouble)
                .distinct()
                .count();
        return results.size() > 2 || prices > 1 ? Optional.of(new Ranking(results, run)) : Optional.empty();
    }

    /** Returns the values of a result's labels, without the commit; or else its folder. */
    static String nameOf(StoredResult result) {
        String labels = result.json()
                .path("labels")
                .propertyStream()
                .filter(label -> !label.getKey().equals(Labels.COMMIT))
                .map(label -> label.getValue().asText())
                .collect(Collectors.joining(", "));
        Path folder = result.file().endsWith(ResultFiles.JSON) ? result.file().getParent() : null;
        return labels.isBlank()
                ? Objects.requireNonNullElse(folder, result.file()).toString()
                : labels;
    }

    @Override
    public Verdict verdict() {
        return faults.isEmpty() ? Verdict.PASS : Verdict.INVALID;
    }

    @Override
    public String summary() {
        int width = entries.stream().mapToInt(entry -> entry.name.length()).reduce(6, Math::max);
        String form = "  %-" + width + "s  %17s  %16s  %13s  %21s";
        List<String> lines = new ArrayList<>();
        lines.add(form.formatted(
                HEADINGS.stream().map(heading -> heading.replace("#", "")).toArray()));
        entries.forEach(entry -> lines.add(form.formatted(entry.cells().toArray())));
        lines.add("");
        warnings.forEach(warning -> lines.add("Warning: " + warning));
        lines.add(verdict().name() + ": " + headline());
        (faults.isEmpty() ? List.of(rule()) : faults).forEach(line -> lines.add("  " + line));
        return lines.stream().map(Text::line).collect(Collectors.joining("\n"));
    }

    @Override
    public Path writeTo(Path folder) {
        ObjectNode json = Json.result("compare", verdict(), run);
        json.set("reasons", Json.tree(faults));
        json.set("warnings", Json.tree(warnings));
        ArrayNode ranking = json.putArray("ranking");
        Table table = new Table(HEADINGS);
        for (Entry entry : entries) {
            Finding found = entry.search.finding();
            ObjectNode row = ranking.addObject()
                    .put("name", entry.name)
                    .put("result", entry.result.toString())
                    .put("players", found.players())
                    .put("atLeast", found.atLeast())
                    .put("limitedBy", found.limit().bottleneck().toString());
            Json.putKnown(row, "costPer1000Players", entry.cost);
            List<Object> cells = new ArrayList<>(entry.cells());
            cells.set(0, RunComparison.link(folder, entry.result, entry.name));
            table.row(cells.toArray());
        }
        List<String> remarks = Stream.concat(faults.stream(), warnings.stream()).toList();
        JUnitXml junit = new JUnitXml("tickwire.compare", 0)
                .add("the searches can be ranked", JUnitXml.Ending.of(verdict()), String.join(" ", remarks));
        Page page = new Page("comparison", verdict(), headline(), faults)
                .warnings(warnings)
                .section("Ranking", rule(), table.html())
                .about(run, Map.of("Load", entries.get(0).search.setup().load()));
        return ResultFiles.write(folder, json, junit, page, summary());
    }

    private double cost(CapacityResult search) {
        FleetPlan own = search.fleetPlan();
        FleetPlan plan = new FleetPlan(
                null,
                common.headroom(),
                common.averageLoad(),
                own.pricePerHour(),
                withEgress ? own.pricePerGb() : null);
        return Fleet.of(search, plan).map(Fleet::costPerThousand).orElse(Double.NaN);
    }

    private void check(Entry entry, Entry first, boolean anyPriced) {
        String load = entry.search.setup().load();
        if (!load.equals(first.search.setup().load())) {
            faults.add("Not comparable: the load is " + first.search.setup().load() + " in " + first.name + ", and "
                    + load + " in " + entry.name + ".");
        }
        if (!entry.search.hasAnswer()) {
            faults.add(entry.name + " confirmed no count of players. Repeat that search, or leave it out.");
        } else if (anyPriced && Double.isNaN(entry.cost)) {
            warnings.add(entry.name + " has no price, so it comes last. `report fleet --price-per-hour` adds one.");
        } else if (entry.search.finding().atLeast()) {
            warnings.add(entry.name + " may support more players than were shown, and so may deserve a better place.");
        }
    }

    private String headline() {
        Entry first = entries.get(0);
        return !faults.isEmpty()
                ? "these searches cannot be ranked"
                : first.name
                        + (Double.isNaN(first.cost) ? " supports the most players" : " costs least for 1,000 players");
    }

    private String rule() {
        return Double.isNaN(entries.get(0).cost)
                ? "Give the searches a --price-per-hour to rank them by cost."
                : "The cost is that of machines with " + Figures.percent(common.headroom()) + " headroom, "
                        + (withEgress
                                ? "and of egress at an average load of " + Figures.percent(common.averageLoad()) + "."
                                : "without egress.");
    }
}
