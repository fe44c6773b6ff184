package dev.tickwire.cli.load;

import static dev.tickwire.bots.Behaviours.wander;
import static dev.tickwire.gatling.TickwireDsl.connect;
import static dev.tickwire.gatling.TickwireDsl.join;
import static dev.tickwire.gatling.TickwireDsl.play;
import static io.gatling.javaapi.core.CoreDsl.details;
import static io.gatling.javaapi.core.CoreDsl.listFeeder;
import static io.gatling.javaapi.core.CoreDsl.scenario;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tickwire.bots.LoadPlan;
import dev.tickwire.cli.EarlierPass;
import dev.tickwire.cli.common.OwnJvm;
import dev.tickwire.gatling.NoVersionCheck;
import dev.tickwire.gatling.TickwireSimulation;
import dev.tickwire.protocol.Wire;
import dev.tickwire.reports.Shard;
import dev.tickwire.reports.result.ResultFolder;
import dev.tickwire.server.TickwireServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A simulation under Gatling's own launcher. The example project's CI step also draws Gatling's report. */
@Tag("proof")
class GatlingProjectIT {
    private final TickwireServer server =
            TickwireServer.builder().port(0).trust("127.0.0.0/8").start();
    private final String url = server.url(Wire.TCP);

    @TempDir
    Path folder;

    /** Two players, whom system properties can make fail in several ways. */
    public static final class Match extends TickwireSimulation {
        public Match() {
            super(LoadPlan.builder()
                    .urls(System.getProperty("url"))
                    .players(2)
                    .shard(Boolean.getBoolean("waits") ? new Shard(1, 1, System.currentTimeMillis() + 6000) : null)
                    .ramp(ofSeconds(0))
                    .warmup(ofSeconds(2))
                    .duration(ofSeconds(Long.getLong("hold", 2)))
                    .gates(System.getProperty("gate", "poseDelay.p99<=5s"), "smoothness.frozen<=100%")
                    .build());
            setUp(scenario("players")
                            .feed(listFeeder(Collections.nCopies(Integer.getInteger("rows", 2), Map.of())))
                            .exec(connect(), join())
                            .exec(session -> {
                                System.out.println("joined");
                                return session;
                            })
                            .exec(play(wander()))
                            .injectOpen(ramp()))
                    .protocols(tickwire())
                    .assertions(details("join").allRequests().count().is(Long.getLong("joins", 2)));
        }
    }

    @AfterEach
    void stopServer() {
        server.close();
    }

    @Test
    void aPassHasItsLabels() throws Exception {
        try (Launched gatling = launch("-Dtickwire.label.build=7")) {
            assertThat(gatling.exitStatus()).as(gatling.output()).isZero();
        }
        assertThat(result().get("verdict").asText()).isEqualTo("pass");
        assertThat(result().at("/labels/build").asText()).isEqualTo("7");
    }

    @Test
    void aFailedAssertionFailsTheVerdict() throws Exception {
        assertEnds("-Djoins=3", "fail", "Missed Gatling's assertion: join: count of all events is 3.0, but it was 2.0");
        assertThat(folder.resolve("out/junit.xml")).content().contains("failures=\"1\"");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void assertionsAreNotJudgedOnTheLogOfAnotherRun() throws Exception {
        try (Launched gatling = launch("-Djoins=3", "-Dwaits=true", "-Dtickwire.live=0")) {
            gatling.awaitOutput("Watch it at");
            for (String other : List.of("a", "z")) {
                Files.createFile(Files.createDirectories(folder.resolve("my logs/" + other))
                        .resolve("simulation.log"));
            }

            assertThat(gatling.exitStatus()).as(gatling.output()).isEqualTo(2);
        }

        assertThat(result().get("reasons").toString()).contains("count of all events is 3.0, but it was 2.0");
    }

    @Test
    void aMissedGateIsNoCrash() throws Exception {
        assertEnds("-Dgate=join.count>=3", "fail", "Missed join.count>=3");
    }

    @Test
    void propertiesServeTheLivePageAndEndARunThatCannotPass() throws Exception {
        try (Launched gatling =
                launch("-Dtickwire.live=0", "-Dtickwire.abortOnFail", "-Dhold=3600", "-Dgate=join.count<=1")) {
            assertThat(gatling.exitStatus()).as(gatling.output()).isEqualTo(2);
            assertThat(gatling.output()).contains("Watch it at http://127.0.0.1:", "Can no longer meet join.count<=1");
        }
        assertThat(result().get("endedEarly").asText()).contains("since join.count<=1 could no longer be met");
    }

    @Test
    void aServerThatIsNotThereIsOneLine() throws Exception {
        server.close();
        assertEnds("-Dhold=2", "invalid", "nothing listens");
    }

    @Test
    void aPlanThatCannotBeBuiltLeavesNoPass() throws Exception {
        try (Launched gatling = launch("-Dhold=-1")) {
            assertThat(gatling.exitStatus()).isNotZero();
        }
        assertThat(result().get("verdict").asText()).isEqualTo("invalid");
    }

    @Test
    void aFolderThatAnotherRunHasIsRefused() throws Exception {
        try (ResultFolder unused = ResultFolder.claim(folder.resolve("out"));
                Launched gatling = launch()) {
            assertThat(gatling.exitStatus()).as(gatling.output()).isEqualTo(2);
            assertThat(gatling.output()).contains("another run").doesNotContain("joined");
        }
    }

    @Test
    void aCrashOfGatlingLeavesAResult() throws Exception {
        try (Launched gatling = launch("-Drows=1")) {
            assertThat(gatling.exitStatus()).isNotZero();
        }
        assertThat(result().get("reasons").toString()).contains("Gatling crashed");
    }

    @Test
    void aSignalLeavesWhatWasMeasured() throws Exception {
        try (Launched gatling = launch("-Dhold=300")) {
            gatling.awaitOutput("(?s)joined.*joined");
            gatling.signal("TERM");
            assertThat(gatling.exitStatus()).isNotZero();
        }
        assertThat(result().at("/reasons/0").asText()).isEqualTo("The run was interrupted.");
        assertThat(result().at("/players/joined").asInt()).isEqualTo(2);
    }

    private void assertEnds(String option, String verdict, String reason) throws Exception {
        try (Launched gatling = launch(option)) {
            assertThat(gatling.exitStatus()).as(gatling.output()).isEqualTo(2);
            assertThat(gatling.output()).contains(reason).doesNotContain("Run crashed", "\tat ", "PASS");
        }
        assertThat(result().get("verdict").asText()).isEqualTo(verdict);
        assertThat(result().at("/reasons/0").asText()).contains(reason);
    }

    private Launched launch(String... further) throws IOException {
        EarlierPass.writeTo(folder.resolve("out"));
        List<String> options = new ArrayList<>(List.of(
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-Djava.util.prefs.PreferencesFactory=" + NoVersionCheck.class.getName(),
                "-Dgatling.data.enableAnalytics=false",
                "-Dgatling.http.warmUpUrl=",
                "-Dtickwire.out=out",
                "-Durl=" + url));
        options.addAll(List.of(further));
        return new Launched(
                folder,
                OwnJvm.command(
                        options, "io.gatling.app.Gatling", "-rf", "my logs", "-nr", "-s", Match.class.getName()));
    }

    private JsonNode result() throws IOException {
        return new ObjectMapper().readTree(folder.resolve("out/result.json").toFile());
    }
}
