package dev.tickwire.scenarios;

import static dev.tickwire.gatling.TickwireDsl.IS_HOST;
import static dev.tickwire.gatling.TickwireDsl.ROOM;
import static dev.tickwire.gatling.TickwireDsl.connect;
import static dev.tickwire.gatling.TickwireDsl.join;
import static dev.tickwire.gatling.TickwireDsl.leave;
import static dev.tickwire.gatling.TickwireDsl.play;
import static dev.tickwire.gatling.TickwireDsl.stay;
import static dev.tickwire.gatling.TickwireDsl.stayUntil;
import static io.gatling.javaapi.core.CoreDsl.doIf;
import static io.gatling.javaapi.core.CoreDsl.exec;
import static io.gatling.javaapi.core.CoreDsl.scenario;

import dev.tickwire.bots.LoadPlan;
import dev.tickwire.gatling.TickwireSimulation;
import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.ScenarioBuilder;
import io.gatling.javaapi.core.Session;
import java.util.Objects;
import java.util.SplittableRandom;

/** Everybody emits and carries an object. Once in the warm-up and twice in the hold, each room's host leaves and comes back as a plain member. */
final class Relay extends TickwireSimulation {
    private static final int SHORTEST_WARMUP_SECONDS = 3;

    Relay(LoadPlan plan, Scenario.Part part) {
        super(plan, part.group());
        ChainBuilder enter = exec(join(), play(part.behaviour()).inBackground());
        ChainBuilder migrate = doIf(session -> session.getBoolean(IS_HOST)).then(leave(), enter);
        ScenarioBuilder players = scenario("relay").exec(connect(), enter);
        if (plan.warmup().toSeconds() >= SHORTEST_WARMUP_SECONDS) {
            // Otherwise Java would load and compile the code for it in the hold, and the bots would be late.
            long warmupMs = plan.warmup().toMillis();
            players = players.exec(
                    stayUntil(session -> plan.ramp().plusMillis((long) (warmupMs * (0.2 + lag(session))))), migrate);
        }
        players = players.exec(stayUntil(session -> plan.intoHold(0.2 + lag(session))), migrate)
                .exec(stayUntil(session -> plan.intoHold(0.45 + lag(session))), migrate)
                .exec(stay());
        setUp(players.injectOpen(ramp())).protocols(tickwire());
    }

    /** Returns a share of the hold, from 0 to 0.2, so that the rooms do not all change hosts at once. */
    private static double lag(Session session) {
        return new SplittableRandom(Objects.hashCode(session.getString(ROOM))).nextDouble(0.2);
    }
}
