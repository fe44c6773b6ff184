package dev.tickwire.bots.internal.game.file;

import dev.tickwire.bots.Ability;
import dev.tickwire.bots.Account;
import dev.tickwire.bots.Group;
import dev.tickwire.bots.LoadPlan;
import dev.tickwire.bots.driver.FileRequest;
import dev.tickwire.bots.internal.game.file.model.Action;
import dev.tickwire.bots.internal.game.file.model.DialectFile;
import dev.tickwire.bots.internal.game.file.model.LeftRule;
import dev.tickwire.bots.internal.game.file.model.ReasonRule;
import dev.tickwire.bots.internal.game.file.model.Reply;
import dev.tickwire.bots.internal.game.file.model.StateRule;
import dev.tickwire.bots.internal.game.file.value.MessagePattern;
import dev.tickwire.bots.internal.game.file.value.Template;
import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.bots.internal.spi.Game;
import dev.tickwire.bots.internal.spi.GameServer;
import dev.tickwire.bots.internal.spi.Prober;
import dev.tickwire.bots.internal.world.Subject;
import dev.tickwire.bots.internal.world.World;
import dev.tickwire.bots.internal.world.WorldRule;
import dev.tickwire.bots.internal.world.WorldTraits;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.Environment;
import dev.tickwire.common.NoVerdictException;
import dev.tickwire.common.Text;
import dev.tickwire.common.files.Names;
import dev.tickwire.net.Framing;
import dev.tickwire.protocol.Endpoint;
import dev.tickwire.reports.Shard;
import dev.tickwire.reports.load.Measure;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A game that a YAML file describes. */
public final class FileGame implements Game {
    static final String UNMATCHED = "unmatched";

    /** A bot whose leaving may take longer than this to show is not waited for. */
    private static final Duration LONGEST_LINGER = Duration.ofSeconds(10);

    private static final Set<String> WALK =
            Set.of("x", "y", "z", "vx", "vy", "vz", "yaw", "dx", "dy", "dz", "up", "down", "left", "right", "keys");

    private final DialectFile file;
    private final LoadPlan plan;
    private final Snippets snippets;
    private final List<Template> inputs;
    private final boolean flat;
    private final boolean matchesAlike;
    private final List<World> worlds = new CopyOnWriteArrayList<>();
    private final AtomicLong texts = new AtomicLong();

    /** Reads the file; throws {@link BadInputException} for what is wrong in it. */
    public FileGame(Path path, LoadPlan plan) {
        this.plan = plan;
        file = DialectFile.read(path, Environment::secret);
        snippets = new Snippets(file.codec());
        inputs = file.input().map(List::of).orElse(file.inputs());
        flat = file.state().stream().noneMatch(rule -> rule.pos().size() == 3)
                && (file.state().stream().anyMatch(rule -> rule.pos().size() == 2)
                        || Stream.of("z", "vz", "dz").noneMatch(file.variables()::contains));
        matchesAlike = Stream.of(
                        file.replies().stream().map(Reply::match),
                        file.left().stream().map(LeftRule::match),
                        file.errors().stream().map(ReasonRule::match),
                        file.ends().stream().map(ReasonRule::match))
                .flatMap(patterns -> patterns)
                .allMatch(MessagePattern::isConstant);
    }

    public DialectFile file() {
        return file;
    }

    @Override
    public String name() {
        return String.valueOf(file.file().getFileName()).replaceFirst("(?i)\\.ya?ml$", "");
    }

    @Override
    public String fingerprint() {
        return file.fingerprint();
    }

    @Override
    public Set<Ability> abilities() {
        return Set.of(Ability.MOVE, Ability.FILE);
    }

    @Override
    public int rate() {
        return file.rate();
    }

    @Override
    public boolean opensRooms() {
        return false;
    }

    @Override
    public List<Measure> measures() {
        return Stream.concat(
                        Stream.of(
                                Measure.POSE_DELAY,
                                Measure.TURN_DELAY,
                                Measure.SNAPSHOT_GAP,
                                Measure.CONNECT,
                                Measure.JOIN),
                        Stream.concat(
                                file.login().stream().limit(1).map(step -> Measure.LOGIN),
                                file.actions().stream()
                                        .filter(action -> action.until() != null)
                                        .map(Action::measure)))
                .distinct()
                .toList();
    }

    @Override
    public boolean mayTimeByItself(Measure measure) {
        return measures().contains(measure);
    }

    @Override
    public Set<String> counters() {
        return hasPositions() ? Set.of(UNMATCHED, Subject.JUMPS) : Set.of(UNMATCHED);
    }

    @Override
    public Map<Measure, String> absentMeasures() {
        Map<Measure, String> absent = new HashMap<>();
        World.Timing timing = worlds.isEmpty() ? timing() : worlds.get(0).timing();
        if (timing == World.Timing.TURN) {
            absent.put(
                    Measure.POSE_DELAY,
                    "the server shows neither an input's number nor its position, so turnDelay stands in");
        } else if (timing == World.Timing.NONE) {
            Stream.of(Measure.POSE_DELAY, Measure.TURN_DELAY)
                    .forEach(measure -> absent.put(measure, whyInputsAreNotTimed()));
        }
        if (file.tickRate() == 0 || file.state().isEmpty()) {
            absent.put(
                    Measure.SNAPSHOT_GAP,
                    file.state().isEmpty() ? "the file has no state rule" : "the server sends only on events");
        }
        return absent;
    }

    @Override
    public void check(List<Group> groups, boolean scriptSupplies) {
        groups.forEach(this::actionsOf);
        if (file.connect().url() == null) {
            plan.urls().forEach(url -> requireFits(file, url));
        }
        if (!scriptSupplies) {
            requireVariables();
        }
    }

    @Override
    public void willRequest(Object request) {
        if (request instanceof FileRequest.Action action) {
            action(action.name());
        } else if (request instanceof FileRequest.Template template) {
            snippets.template(template.yaml());
        } else if (request instanceof FileRequest.Pattern pattern) {
            snippets.pattern(pattern.yaml());
        }
    }

    @Override
    public GameServer probe(Prober prober) {
        FileServer server = newServer(prober.url());
        double handshakeMs = prober.url().udp() || file.connect().url() != null ? Double.NaN : prober.timeConnecting();
        if (prober.scriptDials() || (prober.scriptMayLogIn() && needsScript())) {
            server.setIdle(Double.isNaN(handshakeMs) ? 0 : handshakeMs);
            return server;
        }
        Trial trial = new Trial(this, server, Duration.ZERO);
        trial.play(prober).ifPresent(fault -> {
            throw new NoVerdictException(trial.explain(fault));
        });
        server.setIdle(Double.isNaN(handshakeMs) ? trial.quickestAnswerMs() : handshakeMs);
        return server;
    }

    /** Plays the file with two bots for 5 s and describes all that happens, a line at a time. Returns whether it works. */
    public boolean tryOut(Prober prober, boolean brief, Consumer<String> lines) {
        Trial trial = new Trial(this, newServer(prober.url()), Duration.ofSeconds(5));
        return new TrialReport(this, trial, brief, lines).write(trial.play(prober));
    }

    @Override
    public String inventName(Group group, long serial) {
        String letters = group.name().replaceAll("[^A-Za-z]", "");
        String number = Long.toString(serial);
        return (letters.isEmpty() ? "bot" : letters.substring(0, Math.min(letters.length(), 12 - number.length())))
                + number;
    }

    @Override
    public String ruleText(String rule) {
        return WorldRule.textOf(rule).orElse("");
    }

    /** Refuses a URL on which the file's messages cannot travel. */
    static void requireFits(DialectFile file, Endpoint url) {
        if (file.codec().needsWebSocket() && !url.webSocket()) {
            throw new BadInputException(
                    file.file() + ": its codec needs a WebSocket. Give a ws:// or wss:// URL, not " + url + ".");
        }
        if (!url.webSocket() && !url.udp() && file.framing().isEmpty()) {
            throw new BadInputException(
                    file.file() + ": on " + url + " the file must say where a message ends. Add 'framing:' with one of "
                            + Arrays.toString(Framing.values()) + ", or give a ws:// or udp:// URL.");
        }
    }

    Snippets snippets() {
        return snippets;
    }

    boolean isFlat() {
        return flat;
    }

    /** Whether replies, leavers, errors and ends match the same messages for every bot. */
    boolean matchesAlike() {
        return matchesAlike;
    }

    boolean hasInputs() {
        return !inputs.isEmpty();
    }

    List<Template> inputs() {
        return inputs;
    }

    boolean hasPositions() {
        return file.state().stream().anyMatch(rule -> !rule.pos().isEmpty());
    }

    /** Returns 12 letters and digits or fewer that no other call in any shard returns. */
    String nextText() {
        long shard = plan.shard().map(Shard::index).orElse(0);
        return "t" + Long.toString((shard << 40) + texts.incrementAndGet(), Character.MAX_RADIX);
    }

    /** Returns the width of the field in which inputs carry their number. */
    int sentSeqBits() {
        return inputs.stream()
                .flatMap(input -> input.pathTo("seq").map(path -> file.codec().sentBits(input.sample(), path)).stream())
                .min(Integer::compare)
                .orElse(Long.SIZE);
    }

    Action action(String name) {
        List<String> names = file.actions().stream().map(Action::name).toList();
        return Names.match(name, names)
                .map(known -> file.actions().get(names.indexOf(known)))
                .orElseThrow(() -> new BadInputException(file.file() + ": "
                        + (names.isEmpty()
                                ? "there is no action " + Text.quoted(name) + ", nor any other"
                                : Names.unknown("action", name, names))));
    }

    /** Returns the actions that a group's bots do, each with its period. */
    Map<Action, Duration> actionsOf(Group group) {
        Map<Action, Duration> chosen = new LinkedHashMap<>();
        group.actions()
                .ifPresentOrElse(
                        own -> own.forEach((name, period) -> chosen.put(
                                action(name), period.orElse(action(name).every()))),
                        () -> file.actions().forEach(action -> chosen.put(action, action.every())));
        return chosen;
    }

    private FileServer newServer(Endpoint url) {
        List<StateRule> rules =
                file.state().stream().filter(StateRule::readsPlayers).toList();
        WorldTraits traits = new WorldTraits(
                file.tickRate() == 0 ? 0 : Math.round(RunClock.SECOND / file.tickRate()),
                flat,
                file.variables().contains("room") && !file.saves("room"),
                steers() && hasPositions(),
                sendsPositions(),
                file.tickRate() == 0
                        || file.codec().keepsState()
                        || rules.stream().anyMatch(StateRule::partial),
                rules.stream()
                        .flatMapToDouble(rule -> rule.range().stream())
                        .min()
                        .orElse(Double.POSITIVE_INFINITY),
                leavers(url, rules),
                file.linger().toNanos());
        World world = new World(
                traits, timing(), null, plan.shard().filter(Shard::hasOthers).isPresent());
        worlds.add(world);
        return new FileServer(this, url, world);
    }

    private WorldTraits.Leavers leavers(Endpoint url, List<StateRule> rules) {
        if (file.linger().compareTo(LONGEST_LINGER) > 0
                || (url.udp() && file.leave().isEmpty())
                || (file.left().isEmpty() && rules.stream().allMatch(StateRule::partial))) {
            return WorldTraits.Leavers.UNCHECKED;
        }
        if (url.udp() && file.leave().stream().noneMatch(step -> step.resend() != null)) {
            return WorldTraits.Leavers.IF_HEARD;
        }
        return file.left().isEmpty() ? WorldTraits.Leavers.UNLISTED : WorldTraits.Leavers.ANNOUNCED;
    }

    private World.Timing timing() {
        boolean numbered = inputs.stream().anyMatch(input -> input.variables().contains("seq"));
        if (numbered && file.state().stream().anyMatch(rule -> rule.ownAck() != null)) {
            return World.Timing.BY_SESSION;
        } else if (numbered && file.state().stream().anyMatch(rule -> rule.ack() != null)) {
            return World.Timing.ACK;
        } else if (hasPositions() && sendsPositions()) {
            return World.Timing.POSITION;
        }
        return hasPositions() && steers() && file.tickRate() > 0 ? World.Timing.TURN : World.Timing.NONE;
    }

    private String whyInputsAreNotTimed() {
        if (inputs.isEmpty() || file.state().isEmpty()) {
            return "the file has no " + (inputs.isEmpty() ? "input" : "state rule");
        }
        return "no ack is read, and "
                + (!hasPositions()
                        ? "no position"
                        : !steers() ? "the input does not use the bot's walk" : "the server sends only on events");
    }

    private boolean steers() {
        return inputs.stream().flatMap(input -> input.variables().stream()).anyMatch(WALK::contains);
    }

    private boolean sendsPositions() {
        return inputs.stream().anyMatch(input -> input.carries("x"));
    }

    private boolean needsScript() {
        try {
            requireVariables();
            return false;
        } catch (BadInputException onlyTheScriptHasThem) {
            return true;
        }
    }

    private void requireVariables() {
        file.requireDefined(name -> false);
        List<Account> accounts = plan.accounts().isEmpty() ? List.of(new Account("", null, null)) : plan.accounts();
        Stream<String> builtIn =
                Stream.of("key", "auth").filter(name -> file.variables().contains(name) && !file.saves(name));
        for (String column :
                Stream.concat(builtIn, file.accountColumns().stream()).toList()) {
            Optional<Account> lacking = accounts.stream()
                    .filter(account -> BotVariables.column(account, column) == null)
                    .findFirst();
            if (lacking.isPresent() && !(column.equals("auth") && plan.auth().isPresent())) {
                throw new BadInputException(file.file() + " uses "
                        + (file.accountColumns().contains(column) ? "$account." : "$") + column + ", but "
                        + (plan.accounts().isEmpty()
                                ? "there are no accounts"
                                : "the account " + Text.quoted(lacking.get().name()) + " has none")
                        + ". Give --accounts a file with the column " + column
                        + (column.equals("auth") ? ", or give --auth-env." : "."));
            }
        }
    }
}
