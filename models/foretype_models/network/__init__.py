"""The attentive network: LSTMs read each token once, and attention over their names runs at the cursor."""
