// A hierarchical Bradley-Terry model of margins, in which each game's likelihood is raised to its weight.
data {
  int<lower=2> teams;
  int<lower=1> games;
  array[games] int<lower=1, upper=teams> home, away;
  vector[games] hosted, margin;
  vector<lower=0>[games] weight;
  real home_mean;
  real<lower=0> home_sd, unit;
  int<lower=0, upper=1> sampled;  // whether talent_sd and game_sd are sampled, or given
  vector<lower=0>[sampled ? 0 : 2] given;
}
transformed data {
  vector[games] root_weight = sqrt(weight);
  real total_weight = sum(weight);
}
parameters {
  vector[teams] standardised;
  real<offset=home_mean, multiplier=home_sd> home_advantage;
  vector<lower=0>[sampled ? 2 : 0] spreads;
}
transformed parameters {
  real talent_sd = sampled ? spreads[1] : given[1];
  real game_sd = sampled ? spreads[2] : given[2];
}
model {
  vector[teams] strength = talent_sd * standardised;
  vector[games] miss = margin - (strength[home] - strength[away] + home_advantage * hosted);
  spreads ~ normal(0, unit);
  standardised ~ std_normal();
  home_advantage ~ normal(home_mean, home_sd);
  target += -dot_self(root_weight .* miss) / (2 * square(game_sd)) - total_weight * log(game_sd);
}
generated quantities {
  vector[teams] rating = talent_sd * (standardised - mean(standardised));
}
