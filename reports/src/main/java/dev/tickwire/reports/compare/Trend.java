package dev.tickwire.reports.compare;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tickwire.common.BadInputException;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.load.LoadResult;
import dev.tickwire.reports.result.Axis;
import dev.tickwire.reports.result.Chart;
import dev.tickwire.reports.result.Figures;
import dev.tickwire.reports.result.Html;
import dev.tickwire.reports.result.Json;
import dev.tickwire.reports.result.Page;
import dev.tickwire.reports.result.Result;
import dev.tickwire.reports.result.ResultFiles;
import dev.tickwire.reports.result.ResultFolder;
import dev.tickwire.reports.result.RunInfo;
import dev.tickwire.reports.result.StoredResult;
import dev.tickwire.reports.result.Table;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Load runs over time. It fails if the last has regressed against the median of those before it. */
public final class Trend implements Result {
    private static final String KIND = "trend";

    private final RunInfo run;
    private final List<TrendPoint> points;
    /** Why a run has no part in the median. */
    private final Map<Path, String> leftOut = new HashMap<>();

    private final Sheet sheet;

    private Trend(RunInfo run, List<TrendPoint> points, Tolerance tolerance) {
        this.run = run;
        this.points = points;
        TrendPoint last = points.get(points.size() - 1);
        if (last.verdict() == Verdict.INVALID) {
            sheet = new Sheet();
            sheet.invalidReasons.add("The last run, " + last.path() + ", is invalid. Repeat it.");
            return;
        }
        LoadResult now = LoadResult.read(last.path());
        MedianSheet median = new MedianSheet();
        for (TrendPoint earlier : points.subList(0, points.size() - 1)) {
            if (earlier.verdict() == Verdict.INVALID) {
                leftOut.put(earlier.path(), "It is invalid.");
                continue;
            }
            Sheet comparison = LoadSheet.of(LoadResult.read(earlier.path()), now, tolerance);
            if (comparison.invalidReasons.isEmpty()) {
                median.add(comparison);
            } else {
                leftOut.put(earlier.path(), comparison.invalidReasons.get(0));
            }
        }
        sheet = median.sheet();
        sheet.conclusion = "no regression against the median of " + Figures.count(median.runs(), "earlier run");
        if (median.runs() == 0) {
            sheet.invalidReasons.add("No earlier run is valid and has the settings of the last, " + last.path() + ".");
        }
        if (!leftOut.isEmpty()) {
            sheet.warnings.add("The median leaves out " + Figures.count(leftOut.size(), "run")
                    + " that had no verdict or other settings. The report lists them.");
        }
    }

    /**
     * Reads load runs, and orders them by when they started.
     *
     * @param paths each a {@code result.json}, its folder, or a folder of such folders
     * @throws BadInputException if one cannot be read, or is no load run
     */
    public static Trend of(List<Path> paths, Tolerance tolerance, RunInfo run) {
        Map<Path, Path> results = new LinkedHashMap<>();
        for (Path path : paths) {
            List<Path> found = StoredResult.filesAt(path);
            if (found.isEmpty()) {
                throw StoredResult.notFound(path);
            }
            // A folder of results holds those of other commands too, such as an earlier trend.
            found.stream()
                    .filter(result -> !ResultFolder.has(result, "kind", KIND, "compare")
                            && (result.equals(path) || !ResultFolder.has(result, "kind", "conformance", "capacity")))
                    .forEach(result -> results.putIfAbsent(
                            ResultFiles.jsonAt(result).toAbsolutePath().normalize(), result));
        }
        if (results.isEmpty()) {
            throw new BadInputException("none of these results is of a load run. Name the --out folders of `load`.");
        }
        List<TrendPoint> points = results.values().stream()
                .map(TrendPoint::read)
                .sorted(Comparator.comparingLong(TrendPoint::startedAt))
                .toList();
        return new Trend(run, points, tolerance);
    }

    @Override
    public Verdict verdict() {
        return sheet.verdict();
    }

    @Override
    public String summary() {
        return sheet.summary("median", "last");
    }

    @Override
    public Path writeTo(Path folder) {
        return ResultFiles.write(folder, json(), sheet.junit("tickwire." + KIND), page(folder), summary());
    }

    private ObjectNode json() {
        ObjectNode root = sheet.addTo(Json.result(KIND, verdict(), run));
        ArrayNode runs = root.putArray("runs");
        for (TrendPoint point : points) {
            ObjectNode each = runs.addObject()
                    .put("path", point.path().toString())
                    .put("time", time(point))
                    .put("verdict", point.verdict().toString())
                    .put("leftOut", leftOut.get(point.path()));
            each.set("labels", Json.tree(point.labels()));
            each.set("figures", Json.tree(point.figures()));
        }
        return root;
    }

    private Page page(Path folder) {
        Table runs = new Table("#Run", "Result", "#Started", "Labels", "Verdict", "Left out of the median");
        for (int index = 0; index < points.size(); index++) {
            TrendPoint point = points.get(index);
            runs.row(
                    index + 1,
                    RunComparison.link(folder, point.path()),
                    time(point),
                    point.labels().entrySet().stream().map(Object::toString).collect(Collectors.joining(", ")),
                    Html.badge(point.verdict().toString(), point.verdict().toString()),
                    leftOut.getOrDefault(point.path(), ""));
        }
        List<Chart> charts = points.stream()
                .flatMap(point -> point.figures().keySet().stream())
                .distinct()
                .map(this::chart)
                .toList();
        return sheet.page(KIND)
                .section(
                        "Over time",
                        "Each line is a group. The runs are numbered as in the list below.",
                        Chart.grid(charts))
                .section(
                        "The last run",
                        "It is set against the median of the runs before it.",
                        sheet.table("Median", "Last"))
                .section("The runs", "", runs.html())
                .about(run, Map.of());
    }

    private Chart chart(String figure) {
        Axis runs = Axis.numbered("run", points.size());
        Chart chart = new Chart(figure, runs, figure.equals(TrendPoint.FROZEN) ? Figures::percent : Figures::millis);
        List<Integer> indexes = IntStream.range(0, points.size()).boxed().toList();
        points.stream()
                .flatMap(point -> point.figures().values().stream())
                .flatMap(groups -> groups.keySet().stream())
                .distinct()
                .sorted()
                .forEach(group -> chart.line(
                        group,
                        indexes,
                        index -> index,
                        index -> points.get(index).figure(figure, group)));
        return chart;
    }

    private static String time(TrendPoint point) {
        return Instant.ofEpochMilli(point.startedAt())
                .truncatedTo(ChronoUnit.SECONDS)
                .toString();
    }
}
