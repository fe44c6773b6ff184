package dev.tickwire.scenarios;

import static dev.tickwire.bots.Behaviours.wander;
import static dev.tickwire.gatling.TickwireDsl.awaitMessage;
import static dev.tickwire.gatling.TickwireDsl.connect;
import static dev.tickwire.gatling.TickwireDsl.join;
import static dev.tickwire.gatling.TickwireDsl.play;
import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.constantConcurrentUsers;
import static io.gatling.javaapi.core.CoreDsl.doIf;
import static io.gatling.javaapi.core.CoreDsl.exec;
import static io.gatling.javaapi.core.CoreDsl.nothingFor;
import static io.gatling.javaapi.core.CoreDsl.rampUsers;
import static io.gatling.javaapi.core.CoreDsl.scenario;
import static io.gatling.javaapi.core.CoreDsl.tryMax;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickwire.bots.LoadPlan;
import dev.tickwire.gatling.TickwireSimulation;
import dev.tickwire.protocol.Wire;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.load.LoadResult;
import dev.tickwire.server.TickwireServer;
import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.PopulationBuilder;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Gatling's own means of retrying and injecting, as Tickwire judges them. */
class GatlingScriptsTest {
    private static final String SECRET = "open sesame";

    @TestFactory
    Stream<DynamicTest> scripts() {
        return Loads.sideBySide(Map.of(
                "attempts that end in success do not fail", Executors.callable(this::attemptsThatEndInSuccess),
                "only the last attempt's failure counts", Executors.callable(this::attemptsThatAllFail),
                "no user starts after the hold", Executors.callable(this::noUserStartsAfterTheHold),
                "fewer users at once than were planned do not pass", Executors.callable(this::fewerUsersThanPlanned),
                "a ramp that outlasts the hold does not pass", Executors.callable(this::aRampThatOutlastsTheHold),
                "the run does not wait for later users", Executors.callable(this::laterUsersAreNotAwaited)));
    }

    private void attemptsThatEndInSuccess() {
        LoadResult result = run(() -> twoUsers(tryMax(3, "attempt")
                .on(
                        exec(session -> session.set("token", session.getInt("attempt") == 0 ? "stale" : SECRET)),
                        connect().auth("#{token}"),
                        join(),
                        doIf(session -> session.getInt("attempt") == 1)
                                .then(awaitMessage("never").within(ofMillis(10))))));

        Loads.assertNothingWrong(result);
        assertThat(result.data().notes()).contains("The script tried again after connect had failed 2 times.");
    }

    private void attemptsThatAllFail() {
        LoadResult result = run(() -> twoUsers(tryMax(3).on(connect().auth("stale"), join())));

        assertThat(result.data().drops()).isEmpty();
        assertThat(result.data().failedActions()).containsOnlyKeys("connect");
        assertThat(result.data().failedActions().get("connect").count()).isEqualTo(2);
        assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    }

    private void noUserStartsAfterTheHold() {
        AtomicInteger started = new AtomicInteger();
        AtomicInteger finished = new AtomicInteger();

        LoadResult result = run(() -> scenario("test")
                .exec(session -> session.set("n", started.incrementAndGet()))
                .exec(connect(), join(), play(wander()))
                .pause(ofMillis(300))
                .exec(session -> session.set("n", finished.incrementAndGet()))
                .injectClosed(constantConcurrentUsers(2).during(ofMinutes(10))));

        assertThat(result.summary()).contains("2 of 2 players joined");
        assertThat(started).hasValue(2);
        assertThat(finished).hasValue(2);
    }

    private void laterUsersAreNotAwaited() {
        Loads.assertNothingWrong(run(() -> scenario("test")
                .exec(connect(), join(), play(wander()))
                .injectOpen(atOnceUsers(2), nothingFor(ofMinutes(10)), atOnceUsers(50))));
    }

    private void fewerUsersThanPlanned() {
        LoadResult result = run(
                8,
                () -> scenario("test")
                        .exec(connect(), join(), play(wander()))
                        .injectClosed(constantConcurrentUsers(2).during(ofMinutes(10))));

        assertThat(result.summary()).contains("2 of 8 players joined");
        assertThat(result.verdict()).as(result.summary()).isNotEqualTo(Verdict.PASS);
    }

    private void aRampThatOutlastsTheHold() {
        LoadResult result = run(
                8,
                () -> scenario("test")
                        .exec(connect(), join(), play(wander()))
                        .injectOpen(rampUsers(8).during(ofMinutes(10))));

        assertThat(result.summary()).contains("1 of 8 players joined");
        assertThat(result.verdict()).as(result.summary()).isNotEqualTo(Verdict.PASS);
    }

    private static PopulationBuilder twoUsers(ChainBuilder entering) {
        return scenario("test").exec(entering, play(wander())).injectOpen(atOnceUsers(2));
    }

    private static LoadResult run(Supplier<PopulationBuilder> users) {
        return run(2, users);
    }

    private static LoadResult run(int planned, Supplier<PopulationBuilder> users) {
        try (TickwireServer server = Loads.server().secret(SECRET).start()) {
            LoadPlan.Builder plan = Loads.plan(server.url(Wire.TCP))
                    .auth(SECRET)
                    .players(planned)
                    .duration(ofSeconds(1));
            return Loads.runner(new Workload("test", "", built -> new Injected(built, users.get())), plan)
                    .play(status -> {});
        }
    }

    private static final class Injected extends TickwireSimulation {
        Injected(LoadPlan plan, PopulationBuilder users) {
            super(plan);
            setUp(users).protocols(tickwire());
        }
    }
}
