// A vote share with a normal prior, cut to (0, 1), and binomial polls.
data {
  real<lower=0, upper=1> prior_mean;
  real<lower=0> prior_sd;
  int<lower=1> polls;
  array[polls] int<lower=1> n;
  array[polls] int<lower=0> y;
}
parameters {
  real<lower=0, upper=1> share;
}
model {
  share ~ normal(prior_mean, prior_sd);
  y ~ binomial(n, share);
}
generated quantities {
  // What each poll might find if it were taken again.
  array[polls] int y_rep = binomial_rng(n, share);
}
