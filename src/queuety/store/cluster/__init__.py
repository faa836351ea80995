"""What workers share besides jobs: who is alive, and what operators have told them."""
