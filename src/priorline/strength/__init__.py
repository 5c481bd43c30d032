"""The strength model: a dynamic Bayesian Bradley-Terry model with margins."""
