package dev.tickwire.cli.kubernetes;

import static dev.tickwire.cli.kubernetes.FakeCluster.container;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tickwire.common.NoVerdictException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterRunTest {
    private static final String UNSCHEDULABLE =
            "{'conditions':[{'type':'PodScheduled','reason':'Unschedulable','message':'0/1 nodes: Insufficient cpu.'}]}";

    @TempDir
    Path out;

    private final FakeCluster cluster = new FakeCluster();
    private final AtomicBoolean interrupted = new AtomicBoolean();
    private final List<String> progress = new ArrayList<>();

    @Test
    void shardsStartTogetherByTheirOwnClocksAndTheirResultsComeBack() {
        Shards shards = run();

        assertThat(cluster.signals)
                .containsExactly(FakeCluster.WORKERS_CLOCK
                        .plusMillis(2000 + 10_000 + 3 * 100)
                        .toString());
        assertThat(shards.faults()).isEmpty();
        assertThat(shards.folders()).hasSize(3);
        assertThat(out.resolve("shards/3/result.json")).hasBinaryContent(FakeCluster.resultOf("pod2"));
        assertThat(progress).contains("3 of 3 shards running; shard 1/3: holding");
        assertThat(cluster.created.get(1).at("/metadata/ownerReferences/0/uid").asText())
                .isEqualTo("u1");
        assertThat(cluster.hasJob).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                                                                                         | its pod was deleted
            {'terminated':{'exitCode':137,'reason':'OOMKilled'}}                         | Raise --worker-memory
            {'terminated':{'exitCode':3,'message':'due to java.lang.OutOfMemoryError'}}  | Raise --worker-memory
            {'terminated':{'exitCode':3,'message':'tickwire: nothing listens there.'}}   | nothing listens there.
            {'terminated':{'exitCode':1,'message':'no such file'}}                       | status 1 (no such file)
            """)
    void aShardLostMidRunIsNamedAndTheOthersFinish(String state, String why) {
        cluster.script.put(10L, () -> cluster.statuses.put(1, state == null ? null : container(state)));

        Shards shards = run();

        assertThat(shards.faults())
                .singleElement()
                .asString()
                .startsWith("Shard 2/3 was lost: ")
                .contains(why);
        assertThat(shards.folders()).containsExactly(out.resolve("shards/1"), out.resolve("shards/3"));
        assertThat(cluster.hasJob).isFalse();
    }

    @Test
    void anImageThatCannotBePulledIsOneLine() {
        cluster.statuses.put(2, container("{'waiting':{'reason':'ImagePullBackOff','message':'not found\\u001b[2J'}}"));

        assertGivesUp("shard 3/3 cannot start: its image cannot be pulled (not found", 15);
    }

    @Test
    void aPullThatWorksAtTheKubeletsThirdTryIsWaitedFor() {
        cluster.statuses.put(2, container("{'waiting':{'reason':'ErrImagePull','message':'pull QPS exceeded'}}"));
        cluster.script.put(45L, cluster.statuses::clear);

        assertThat(run().folders()).hasSize(3);
    }

    @Test
    void aRegistryThatStaysDownIsOneLine() {
        cluster.statuses.put(2, container("{'waiting':{'reason':'ImagePullBackOff','message':'i/o timeout'}}"));

        assertGivesUp("its image cannot be pulled (i/o timeout)", 65);
    }

    @Test
    void kubectlHasTimeForTheLogsOfTheMostWorkersAtFiveASecond() {
        assertThat(KubectlProcess.timeoutFor(1000)).isGreaterThan(Duration.ofSeconds(1000 / 5));
    }

    @Test
    void kubectlIgnoresAKubercThatWouldHaveItAskBeforeDeleting() {
        assertThat(new KubectlProcess(List.of(), 1).command(List.of("delete")).environment())
                .containsEntry("KUBERC", "off")
                .containsEntry("KUBECTL_KUBERC", "false");
    }

    @Test
    void aPodThatCannotBeScheduledIsOneLine() {
        cluster.statuses.put(0, UNSCHEDULABLE);

        assertGivesUp("cannot be scheduled (0/1 nodes: Insufficient cpu). Lower --worker-cpu", 95);
    }

    @Test
    void aPodThatTheClusterRefusesIsOneLine() {
        cluster.statuses.put(0, null);
        cluster.events = event("FailedCreate", "exceeded quota");

        assertGivesUp("refuses the workers' pods (exceeded quota)", 15);
    }

    @Test
    void aPodThatNeverStartsIsOneLineAtTheTimeout() {
        cluster.statuses.put(0, container("{'waiting':{'reason':'ContainerCreating'}}"));
        cluster.events = event("FailedMount", "no such volume");

        assertGivesUp("not all ready within 5m (no such volume)", 301);
    }

    @Test
    void aNodeThatAnAutoscalerIsAddingIsWaitedFor() {
        cluster.statuses.put(0, UNSCHEDULABLE);
        cluster.script.put(65L, () -> cluster.events = event("TriggeredScaleUp", ""));
        cluster.script.put(200L, cluster.statuses::clear);

        assertThat(run().folders()).hasSize(3);
    }

    @Test
    void missingPermissionsAreNamedBeforeAnythingIsMade() {
        cluster.forbidden.addAll(List.of("delete jobs", "patch pods"));

        assertGivesUp("in the namespace qa you may not delete jobs, patch pods.", 1);
        assertThat(cluster.created).isEmpty();
    }

    @Test
    void anInterruptionStopsTheShardsKeepsWhatTheyHaveAndRemovesTheJob() {
        cluster.script.put(10L, () -> interrupted.set(true));

        Shards shards = run();

        assertThat(cluster.signals).endsWith("stop");
        assertThat(shards.folders()).hasSize(3);
        assertThat(shards.faults()).containsExactly("The run was interrupted.");
        assertThat(cluster.hasJob).isFalse();
        assertThat(cluster.elapsed()).isLessThan(Duration.ofSeconds(15));
    }

    @Test
    void anInterruptionBeforeTheStartStartsNothing() {
        cluster.script.put(1L, () -> interrupted.set(true));

        assertThat(run().folders()).isEmpty();
        assertThat(cluster.signals).isEmpty();
        assertThat(cluster.hasJob).isFalse();
    }

    @Test
    void aShortOutageCostsNothing() {
        cluster.script.put(10L, () -> cluster.reachable = false);
        cluster.script.put(60L, () -> cluster.reachable = true);

        assertThat(run().folders()).hasSize(3);
    }

    @Test
    void aLongOutageEndsWithTheCommandThatCleansUp() {
        cluster.script.put(10L, () -> cluster.reachable = false);

        Shards shards = run();

        assertThat(shards.faults())
                .hasSize(3)
                .allMatch(fault -> fault.contains("stopped answering (connection refused)"));
        assertThat(shards.leftovers()).contains("`kubectl delete job run --namespace qa`");
    }

    @Test
    void aShardThatNeverEndsIsGivenUp() {
        cluster.statuses.put(0, container("{'running':{}}"));

        assertThat(run().faults()).containsExactly("Shard 1/3 was lost: it did not end in time. Check its node.");
        assertThat(cluster.hasJob).isFalse();
    }

    @Test
    void aLogThatLacksALineGivesNoResult() {
        cluster.logDamage = log -> log.replaceFirst("(?m)^(tickwire-worker.*\n).*\n", "$1");

        assertThat(run().faults()).hasSize(3).allMatch(fault -> fault.contains("no complete result"));
    }

    private Shards run() {
        KubernetesOptions options = ManifestsTest.options();
        var bundle = new WorkerBundle(List.of("load"), Map.of(), Map.of(), Map.of(), Duration.ofSeconds(30), false);
        var calls = new Cluster(cluster, new Manifests("run", options, bundle));
        return new ClusterRun(calls, options, cluster, progress::add, interrupted::get).run(bundle.expected(), out);
    }

    private void assertGivesUp(String line, int withinSeconds) {
        assertThatThrownBy(this::run)
                .isInstanceOf(NoVerdictException.class)
                .hasMessageContaining(line)
                .hasMessageMatching("\\P{Cc}+");
        assertThat(cluster.elapsed()).isLessThan(Duration.ofSeconds(withinSeconds));
        assertThat(cluster.signals).isEmpty();
        assertThat(cluster.hasJob).isFalse();
    }

    private static String event(String reason, String message) {
        return "[{'involvedObject':{'name':'run-0'},'type':'Warning','reason':'%s','message':'%s'}]"
                .formatted(reason, message)
                .replace('\'', '"');
    }
}
