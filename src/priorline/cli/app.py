"""The list of commands. Each module is imported only when one of its commands runs."""

from cyclopts import App, Parameter

app = App(
    name="priorline",
    help="How good each team really is, how sure that is, and whether a price is wrong.",
    default_parameter=Parameter(negative=()),
    result_action="return_value",
)

COMMANDS = {
    "ratings": ("forecasts:ratings", "How good is each team?"),
    "forecast": ("forecasts:forecast", "What happens in the next games?"),
    "matchup": ("forecasts:matchup", "What happens in any pairing, and why?"),
    "players": ("players:players", "What is each player worth, and is he playing?"),
    "fit": ("forecasts:fit", "Fit parameters to this data, to save and pass as --params."),
    "backtest": ("backtest:backtest", "How good were the forecasts, and would the bets have paid?"),
    "shrink": ("shrink:shrink", "What does a record such as 4-1 mean?"),
    "track": ("record:track", "Each team's record against its estimate, game by game."),
    "study": ("study:app", "The evidence that estimates beat raw records."),
    "bets": ("bets:bets", "Which prices are worth taking, and for how much?"),
    "today": ("today:today", "Today's games and bets in every league, on one board."),
    "take": ("today:take", "Record an advised bet in the ledger."),
    "price": ("price:price", "What is this bet worth?"),
    "ledger": ("ledger:app", "How are my own bets doing?"),
    "settings": ("settings:settings", "Your bankroll, books and other saved choices."),
    "standings": ("season:standings", "Places and seeds, with the step that broke each tie."),
    "simulate": ("season:simulate", "Playoff and title odds."),
    "scenarios": ("season:scenarios", "Which results clinch or eliminate?"),
    "bracket": ("bracket:bracket", "Exact odds of a knockout, and picks for a pool."),
    "report": ("report:report", "All of it as one web page."),
    "demo": ("report:demo", "The whole product on a simulated league, with no network."),
    "inspect": ("inspect:inspect", "How was this file read?"),
    "sync": ("sync:sync", "Update the local store now."),
}

for position, (name, (target, summary)) in enumerate(COMMANDS.items()):
    app.command(f"priorline.cli.{target}", name=name, help=summary, sort_key=position)
